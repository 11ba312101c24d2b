// A worker holds an account back while it has its share of the slots, or backs off. Its segments
// stay where they are in the queue, and claims read past them.
import type { Connection } from '../database/connection.js';
import { Binds, NOW } from '../database/sql.js';
import type { SegmentKey } from './segment-group.js';

/** SQL: the segment is of none of these accounts. As a scalar subquery, it locks no request. */
export function isNotHeld(segment: string, held: string[], binds: Binds): string {
  return `(SELECT account_id FROM requests WHERE id = ${segment}.request_id) NOT IN (${binds.bind(held)})`;
}

/**
 * The first pending segments of the other accounts, without locks. The read ends with their last
 * position, so it costs nothing while they have no work, however much is held back.
 */
export async function findPendingOfOthers(
  db: Connection,
  engine: string,
  held: string[],
  limit: number,
  offset = 0,
): Promise<SegmentKey[]> {
  const [{ end }] = await db.query<[{ end: string | null }]>(
    `SELECT MAX(last_place) AS \`end\` FROM requests FORCE INDEX (unswept)
     WHERE swept = 0 AND account_id NOT IN (:held) AND status = 'active'
       AND engine = :engine AND deadline_at > ${NOW}`,
    { engine, held },
  );
  if (end === null) return [];
  const binds = new Binds();
  return db.query(
    `SELECT request_id AS requestId, index_no AS \`index\` FROM segments s FORCE INDEX (queue)
     WHERE engine = :engine AND status = 'pending' AND lease_until IS NULL AND place <= :end
       AND ${isNotHeld('s', held, binds)} ORDER BY place LIMIT :limit OFFSET :offset`,
    { ...binds.values, engine, end: Number(end), limit, offset },
  );
}
