import type { EntityManager } from 'typeorm';
import type { Segment, SegmentState } from '../database/entities/segment.entity.js';

/** A segment that waits for a retry is `pending` to everyone but the claim. */
const STATUS = `IF(s.status = 'processing' AND s.lease_token IS NULL, 'pending', s.status)`;

/** For a segment `s` of a request `r`. */
export const IS_LATE = `(s.status = 'done' AND r.closed_at IS NOT NULL AND s.finished_at > r.closed_at)`;

export type SegmentRow = Pick<
  Segment,
  | 'index'
  | 'item'
  | 'status'
  | 'source'
  | 'marks'
  | 'result'
  | 'inputCharacters'
  | 'outputCharacters'
  | 'errorCode'
  | 'errorMessage'
  | 'finishedAt'
>;

const COLUMNS = `s.index_no AS \`index\`, s.item, ${STATUS} AS status, s.source, s.marks, s.result,
  s.input_characters AS inputCharacters, s.output_characters AS outputCharacters,
  s.error_code AS errorCode, s.error_message AS errorMessage, s.finished_at AS finishedAt`;

export function readSegments(db: EntityManager, requestId: string): Promise<SegmentRow[]> {
  return db.query<SegmentRow[]>(
    `SELECT ${COLUMNS} FROM segments s FORCE INDEX (PRIMARY)
     WHERE s.request_id = ? ORDER BY s.index_no`,
    [requestId],
  );
}

/** Runs of consecutive indexes of one request, both ends included. */
export interface IndexRanges {
  requestId: string;
  runs: [number, number][];
}

/** Up to `limit` segments of each wish that are done or failed, with the wish's position. */
export function readEnded(
  db: EntityManager,
  wishes: IndexRanges[],
  limit: number,
): Promise<(SegmentRow & { wish: string })[]> {
  const selects = wishes.map(
    ({ runs }, wish) => `(SELECT '${wish}' AS wish, ${COLUMNS} FROM segments s FORCE INDEX (PRIMARY)
      WHERE s.request_id = ? AND (${runs.map(() => 's.index_no BETWEEN ? AND ?').join(' OR ')})
        AND s.status IN ('done', 'failed') ORDER BY s.index_no LIMIT ${limit})`,
  );
  const parameters = wishes.flatMap(({ requestId, runs }) => [requestId, ...runs.flat()]);
  return db.query(selects.join(' UNION ALL '), parameters);
}

/** Some segments of one status, counted. */
export interface Tally {
  status: SegmentState;
  segments: number;
  inputCharacters: number;
  outputCharacters: number;
}

export async function tallySegments(
  db: EntityManager,
  requestIds: string[],
): Promise<Map<string, Tally[]>> {
  const tallies = new Map<string, Tally[]>();
  if (requestIds.length === 0) return tallies;
  const rows = await db.query<
    { id: string; status: SegmentState; n: string; input: string; output: string }[]
  >(
    `SELECT request_id AS id, status, COUNT(*) AS n,
       SUM(input_characters) AS input, SUM(output_characters) AS output
     FROM segments FORCE INDEX (PRIMARY) WHERE request_id IN (?) GROUP BY request_id, status`,
    [requestIds],
  );
  for (const { id, status, n, input, output } of rows) {
    const tally = { status, segments: +n, inputCharacters: +input, outputCharacters: +output };
    tallies.set(id, [...(tallies.get(id) ?? []), tally]);
  }
  return tallies;
}

const UNFINISHED = `SELECT 1 FROM segments s FORCE INDEX (PRIMARY)
  WHERE s.request_id = r.id AND s.status IN ('pending', 'processing')`;

/**
 * SQL for whether request `r` has a segment still to run. Segments run roughly in order, so for
 * most of a request's life its last one decides, and the others are not read.
 */
export const HAS_UNFINISHED = `(EXISTS (${UNFINISHED} AND s.index_no = r.total_segments - 1)
  OR EXISTS (${UNFINISHED}))`;
