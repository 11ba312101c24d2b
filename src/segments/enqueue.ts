import { batchesOf } from '../database/batches.js';
import type { Connection } from '../database/connection.js';
import type { SegmentRow } from '../database/repositories/segment.repository.js';
import type { SplitSegment } from '../documents/document.js';
import { positionOf, type PositionRange } from './positions.js';

/** Adds a request's segments to its engine's queue, in the transaction that stores the request. */
export async function enqueue(
  db: Connection,
  request: { id: string; engine: string },
  segments: SplitSegment[],
  range: PositionRange,
): Promise<void> {
  const sizeOf = ([, { source, marks, note }]: [number, SplitSegment]): number =>
    source.length + (marks?.length ?? 0) + (note?.length ?? 0);
  for (const batch of batchesOf([...segments.entries()], sizeOf)) {
    const rows = batch.map(([index, { item, source, marks, note, characters }]) => {
      const position = positionOf(index, range);
      return [
        request.id,
        index,
        item,
        request.engine,
        'pending',
        position,
        source,
        marks,
        note ?? null,
        characters,
      ];
    });
    await db.execute(
      `INSERT INTO segments
         (request_id, index_no, item, engine, status, place, source, marks, note, input_characters)
       VALUES :rows`,
      { rows },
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
    inputTokens: 0,
    outputTokens: 0,
    errorCode: null,
    errorMessage: null,
    finishedAt: null,
    attempts: 0,
    running: false,
    simplified: false,
    reusedCharacters: null,
    omitted: 0,
  };
}
