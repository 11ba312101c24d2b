import { Connection } from '../database/connection.js';
import { Binds } from '../database/sql.js';
import { SegmentText } from '../documents/document.js';
import { plainText } from '../documents/marks.js';
import { SegmentKey } from './segment-group.js';

export interface Neighbours {
  before?: string[];
  after?: string[];
}

/** For each call, the plain text of up to `count` sources on each side of its segments. */
export async function readNeighbours(
  db: Connection,
  calls: SegmentKey[][],
  count: number,
): Promise<Neighbours[]> {
  if (count === 0 || calls.length === 0) return [];
  const binds = new Binds();
  const spans = calls.map((call) => {
    const indexes = call.map(({ index }) => index);
    return { id: call[0]?.requestId, first: Math.min(...indexes), last: Math.max(...indexes) };
  });
  const conditions = spans.map(
    ({ id, first, last }) => `request_id = ${binds.bind(id)} AND (
      index_no BETWEEN ${first - count} AND ${first - 1} OR index_no BETWEEN ${last + 1} AND ${last + count})`,
  );
  const rows = await db.query<(SegmentKey & SegmentText)[]>(
    `SELECT request_id AS requestId, index_no AS \`index\`, source, marks
     FROM segments FORCE INDEX (PRIMARY) WHERE ${conditions.join(' OR ')} ORDER BY request_id, index_no`,
    binds.values,
  );
  return spans.map(({ id, first, last }) => {
    const between = (low: number, high: number): string[] =>
      rows
        .filter(({ requestId, index }) => requestId === id && index >= low && index <= high)
        .map(({ source, marks }) => plainText(source, marks));
    return { before: between(first - count, first - 1), after: between(last + 1, last + count) };
  });
}
