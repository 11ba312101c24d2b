import type { Connection } from '../database/connection.js';
import { Binds, NOW } from '../database/sql.js';
import { hasLiveLease, queueEnd } from './conditions.js';
import { findPendingOfOthers, isNotHeld } from './held-accounts.js';
import { type ClaimFilter, isExpired } from './take-over.js';

/** Bounds the size of a claim's statements when an engine has thousands of slots. */
export const MAX_CLAIM = 500;
/** Past this many requests, their sum costs more than it is likely to save. */
const MOST_SUMMED = 2000;

/**
 * The engines that have something to claim, each with its pending segments, counted as far as a
 * claim can take. It is usually one statement, without locks, so an idle worker costs little.
 */
export async function probe(db: Connection, filters: ClaimFilter[]): Promise<Map<string, number>> {
  const binds = new Binds();
  const selects = filters.map((filter) => {
    const engine = binds.bind(filter.engine);
    const pending = filter.held?.length
      ? '0'
      : `(SELECT COUNT(*) FROM (${pendingPositions(engine)} LIMIT ${MAX_CLAIM}) seen)`;
    return `SELECT ${engine} AS engine, ${pending} AS pending,
      EXISTS (SELECT 1 FROM segments s FORCE INDEX (queue)
              WHERE s.engine = ${engine} AND ${isExpired('s', filter, binds)}) AS expired`;
  });
  const [rows, ...ofOthers] = await db.together(
    db.query<Record<'engine' | 'pending' | 'expired', string>[]>(
      selects.join(' UNION ALL '),
      binds.values,
    ),
    ...filters.map(({ engine, held }) =>
      held?.length ? findPendingOfOthers(db, engine, held, 1) : [],
    ),
  );
  const found = new Map<string, number>();
  for (const { engine, pending, expired } of rows) {
    if (Number(pending) + Number(expired) > 0) found.set(engine, Number(pending));
  }
  filters.forEach(({ engine }, at) => ofOthers[at]?.length && found.set(engine, MAX_CLAIM));
  return found;
}

/**
 * The first position in an engine's queue. That of an empty one lies just past the work that has
 * run. Dropped segments do not count, so two admissions on either side of a sweep agree on it.
 */
export async function headOfQueue(db: Connection, engine: string): Promise<number> {
  const [{ head }] = await db.query<[{ head: string }]>(
    `SELECT COALESCE((${pendingPositions(':engine')} ORDER BY place LIMIT 1), GREATEST(
       COALESCE((SELECT place + 1 FROM segments FORCE INDEX (queue)
         WHERE engine = :engine AND status = 'done' ORDER BY lease_until DESC, place DESC LIMIT 1), 0),
       COALESCE((SELECT last_place + 1 FROM requests FORCE INDEX (line_end)
         WHERE engine = :engine AND swept = 0 AND status = 'active' AND deadline_at > ${NOW}
         ORDER BY last_place DESC LIMIT 1), 0)
     )) AS head`,
    { engine },
  );
  return Number(head);
}

/** The pending segments up to `position`, counted as far as `limit`. */
export async function countPending(
  db: Connection,
  engine: string,
  position: number,
  limit: number,
): Promise<number> {
  const [{ pending }] = await db.query<[{ pending: string }]>(
    `SELECT COUNT(*) AS pending
     FROM (${pendingPositions(':engine')} AND place <= :position LIMIT :limit) seen`,
    { engine, position, limit },
  );
  return Number(pending);
}

/**
 * By how many the pending segments that lie ahead of request `id` exceed `allowed`. They are counted
 * to twice that, which is enough to say when to come back. They are not counted at all if their
 * requests are too small to exceed it, which takes a row for each request to find out.
 */
export async function countExcessAhead(
  db: Connection,
  engine: string,
  { head, position, id = '' }: { head: number; position: number; id?: string },
  allowed: number,
): Promise<number> {
  const most = Math.max(allowed, 0);
  const [{ ahead }] = await db.query<[{ ahead: string }]>(
    `SELECT IF(COUNT(*) < :requests AND COALESCE(SUM(total_segments), 0) <= :allowed, 0, (
       SELECT COUNT(*) FROM (${pendingPositions(':engine')} AND place BETWEEN :head AND :position
         AND request_id <> :id LIMIT :limit) seen)) AS ahead
     FROM (SELECT total_segments FROM requests FORCE INDEX (line_end)
       WHERE engine = :engine AND swept = 0 AND last_place >= :head AND id <> :id LIMIT :requests) queued`,
    {
      engine,
      head,
      position,
      id,
      allowed,
      limit: 2 * most + 1,
      requests: Math.min(most, MOST_SUMMED),
    },
  );
  return Math.max(Number(ahead) - allowed, 0);
}

/** The other accounts that have positions from `head` on, counted as far as `limit`. */
export async function countRivals(
  db: Connection,
  engine: string,
  { head, accountId }: { head: number; accountId: string },
  limit: number,
): Promise<number> {
  const rows = await db.query<unknown[]>(
    `SELECT DISTINCT account_id FROM requests FORCE INDEX (line_end)
     WHERE engine = :engine AND swept = 0 AND last_place >= :head AND status = 'active'
       AND deadline_at > ${NOW} AND account_id <> :accountId LIMIT :limit`,
    { engine, head, accountId, limit },
  );
  return rows.length;
}

/** Whether a worker is running a segment of another account. */
export async function runsOthers(
  db: Connection,
  engine: string,
  accountId: string,
): Promise<boolean> {
  const binds = new Binds();
  const rows = await db.query<unknown[]>(
    `SELECT 1 FROM segments s FORCE INDEX (queue) WHERE engine = :engine AND status = 'processing'
       AND ${hasLiveLease('s')} AND ${isNotHeld('s', [accountId], binds)} LIMIT 1`,
    { ...binds.values, engine },
  );
  return rows.length > 0;
}

/** The segments that a claim could take, each kind counted as far as `limit`. */
export async function countWaiting(
  db: Connection,
  filter: ClaimFilter,
  limit: number,
): Promise<number> {
  const binds = new Binds();
  const [{ waiting }] = await db.query<[{ waiting: string }]>(
    `SELECT COUNT(*) AS waiting FROM ((${pendingPositions(':engine')} LIMIT :limit) UNION ALL (
       SELECT place FROM segments s FORCE INDEX (queue)
       WHERE s.engine = :engine AND ${isExpired('s', filter, binds)} LIMIT :limit)) seen`,
    { ...binds.values, engine: filter.engine, limit },
  );
  return Number(waiting);
}

/** Without the end, each read would step over every row of a request that is still being stored. */
function pendingPositions(engine: string): string {
  return `SELECT place FROM segments FORCE INDEX (queue) WHERE engine = ${engine}
    AND status = 'pending' AND lease_until IS NULL AND place <= ${queueEnd(engine)}`;
}
