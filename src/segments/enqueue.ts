import type { EntityManager } from 'typeorm';
import { batchesOf } from '../database/batches.js';
import type { SplitSegment } from '../documents/document.js';
import { positionOf, type PositionRange } from './positions.js';
import type { SegmentRow } from './read-segments.js';

export async function enqueue(
  db: EntityManager,
  request: { id: string; engine: string },
  segments: SplitSegment[],
  stretch: PositionRange,
): Promise<void> {
  const sizeOf = ([, { source, marks }]: [number, SplitSegment]): number =>
    source.length + (marks?.length ?? 0);
  for (const batch of batchesOf([...segments.entries()], sizeOf)) {
    const rows = batch.map(([index, { item, source, marks, characters }]) => {
      const place = positionOf(index, stretch);
      return [request.id, index, item, request.engine, 'pending', place, source, marks, characters];
    });
    await db.query(
      `INSERT INTO segments
         (request_id, index_no, item, engine, status, place, source, marks, input_characters)
       VALUES ?`,
      [rows],
    );
  }
}

/** A segment as it reads once it is enqueued, until a worker claims it. */
export function pendingRow(
  { item, source, marks, characters }: SplitSegment,
  index: number,
): SegmentRow {
  return {
    index,
    item,
    status: 'pending',
    source,
    marks,
    result: null,
    inputCharacters: characters,
    outputCharacters: 0,
    errorCode: null,
    errorMessage: null,
    finishedAt: null,
  };
}
