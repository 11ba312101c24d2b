import { batchesOf } from '../../database/batches.js';
import type { SegmentRow } from '../../database/repositories/segment.repository.js';

/** The results that one reader has in memory at a time. */
export const PAGE_BYTES = 500_000;
/** A millisecond or two of work. */
const PAGE_SEGMENTS = 1000;

export function sizeOf({ source, result, omitted }: SegmentRow): number {
  return source.length + (result?.length ?? omitted);
}

export function omittedBytes(rows: SegmentRow[]): number {
  return rows.reduce((sum, { omitted }) => sum + omitted, 0);
}

export function pagesOf(rows: SegmentRow[]): SegmentRow[][] {
  return batchesOf(rows, sizeOf, { rows: PAGE_SEGMENTS, characters: PAGE_BYTES });
}
