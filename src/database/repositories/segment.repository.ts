import type { Segment, SegmentState } from '../entities/segment.entity.js';
import { Binds, Repository } from '../sql.js';

export type SegmentRow = Omit<
  Segment,
  'requestId' | 'engine' | 'position' | 'attempts' | 'ownerId' | 'leaseToken' | 'leaseUntil'
>;

/** Some indexes of one request. Both ends of a range are included. */
export interface IndexRanges {
  requestId: string;
  ranges: [number, number][];
}

/** Some segments of one status, counted. */
export interface Tally {
  status: SegmentState;
  segments: number;
  inputCharacters: number;
  outputCharacters: number;
}

/** A segment that waits for a retry is `pending` to everyone but the claim. */
const ROW_COLUMNS = `index_no AS \`index\`, item, source, marks, result,
  IF(status = 'processing' AND lease_token IS NULL, 'pending', status) AS status,
  input_characters AS inputCharacters, output_characters AS outputCharacters,
  error_code AS errorCode, error_message AS errorMessage, finished_at AS finishedAt`;

/** Reads and deletes segments. The writes that make this table a queue are in `segments/`. */
export class SegmentRepository extends Repository {
  list(requestId: string): Promise<SegmentRow[]> {
    return this.sql.query(
      `SELECT ${ROW_COLUMNS} FROM segments FORCE INDEX (PRIMARY)
       WHERE request_id = :requestId ORDER BY index_no`,
      { requestId },
    );
  }

  /** Up to `limit` done or failed segments for each of `wanted`. `at` says for which. */
  listEnded(wanted: IndexRanges[], limit: number): Promise<(SegmentRow & { at: string })[]> {
    const binds = new Binds();
    const between = ([first, last]: [number, number]): string =>
      `index_no BETWEEN ${binds.bind(first)} AND ${binds.bind(last)}`;
    const selects = wanted.map(
      ({ requestId, ranges }, at) =>
        `(SELECT '${at}' AS at, ${ROW_COLUMNS} FROM segments FORCE INDEX (PRIMARY)
          WHERE request_id = ${binds.bind(requestId)} AND (${ranges.map(between).join(' OR ')})
            AND status IN ('done', 'failed') ORDER BY index_no LIMIT :limit)`,
    );
    return this.sql.query(selects.join(' UNION ALL '), { ...binds.values, limit });
  }

  async tally(requestIds: string[]): Promise<Map<string, Tally[]>> {
    const tallies = new Map<string, Tally[]>();
    if (requestIds.length === 0) return tallies;
    const rows = await this.sql.query<
      { id: string; status: SegmentState; n: string; input: string; output: string }[]
    >(
      `SELECT request_id AS id, status, COUNT(*) AS n,
         SUM(input_characters) AS input, SUM(output_characters) AS output
       FROM segments FORCE INDEX (PRIMARY) WHERE request_id IN (:requestIds)
       GROUP BY request_id, status`,
      { requestIds },
    );
    for (const { id, status, n, input, output } of rows) {
      const tally = { status, segments: +n, inputCharacters: +input, outputCharacters: +output };
      tallies.set(id, [...(tallies.get(id) ?? []), tally]);
    }
    return tallies;
  }

  async deleteOf(requestIds: string[]): Promise<void> {
    const binds = new Binds();
    await this.sql.execute(
      `DELETE s FROM ${binds.idTable(requestIds)} ids
       STRAIGHT_JOIN segments s FORCE INDEX (PRIMARY) ON s.request_id = ids.id`,
      binds.values,
    );
  }
}
