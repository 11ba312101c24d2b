import { batchesOf } from '../database/batches.js';
import type { Connection } from '../database/connection.js';
import type { MemoryScope } from '../database/repositories/memory-entry.repository.js';
import type { SegmentRow } from '../database/repositories/segment.repository.js';
import type { NewSegment } from '../documents/document.js';
import { positionOf, type PositionRange } from './positions.js';

type Row = Record<string, unknown>;

/**
 * Adds a request's segments to its engine's queue, in the transaction that stores the request. One
 * from the memory is done already, and takes no position.
 */
export async function enqueue(
  db: Connection,
  request: { id: string; engine: string },
  segments: NewSegment[],
  range: PositionRange,
): Promise<void> {
  const sizeOf = ([, { source, marks, note, terms, remembered }]: [number, NewSegment]): number =>
    [marks, note, terms, remembered?.result].reduce(
      (sum, text) => sum + (text?.length ?? 0),
      source.length,
    );
  let queued = 0;
  for (const batch of batchesOf([...segments.entries()], sizeOf)) {
    const rows = batch.map(([index, segment]): Row => {
      const { item, source, marks, note, terms, memoryKey, characters, remembered } = segment;
      return {
        request_id: request.id,
        index_no: index,
        item,
        engine: request.engine,
        source,
        marks,
        note,
        terms,
        memory_key: memoryKey,
        status: remembered ? 'done' : 'pending',
        place: remembered ? range.firstPosition : positionOf(queued++, range),
        input_characters: remembered ? 0 : characters,
        reused_characters: remembered && characters,
        result: remembered?.result,
      };
    });
    await insert(db, rows);
  }
}

/** Half of the columns are usually null in every row, and would only have to be parsed. */
function insert(db: Connection, rows: Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}).filter((name) =>
    rows.some((row) => row[name] != null),
  );
  return db.defer(`INSERT INTO segments (${columns.join()}) VALUES :values`, {
    values: rows.map((row) => columns.map((name) => row[name])),
  });
}

/** Copies the remembered results that were too large to read, within the server. Returns how many. */
export function fillFromMemory(
  db: Connection,
  requestId: string,
  scope: MemoryScope,
): Promise<number> {
  return db.execute(
    `UPDATE segments s FORCE INDEX (PRIMARY) STRAIGHT_JOIN memory_entries m FORCE INDEX (PRIMARY)
       ON m.account_id = :accountId AND m.job_key = :jobKey AND m.segment_key = s.memory_key
     SET s.result = m.result WHERE s.request_id = :requestId AND s.status = 'done' AND s.result IS NULL`,
    { ...scope, requestId },
  );
}

/** A segment as it reads once it is enqueued, until a worker claims it. */
export function enqueuedRow(
  { item, source, marks, characters, remembered }: NewSegment,
  index: number,
): SegmentRow {
  return {
    index,
    item,
    status: remembered ? 'done' : 'pending',
    source,
    marks,
    result: remembered?.result ?? null,
    inputCharacters: remembered ? 0 : characters,
    outputCharacters: 0,
    inputTokens: 0,
    outputTokens: 0,
    errorCode: null,
    errorMessage: null,
    finishedAt: null,
    attempts: 0,
    running: false,
    simplified: false,
    reusedCharacters: remembered ? characters : null,
    omitted: 0,
  };
}
