import type { EntityManager } from 'typeorm';
import { fromNow, NOW } from '../database/clock.js';
import type { Written } from '../database/database.js';
import type { SegmentState } from '../database/entities/segment.entity.js';
import { SegmentGroup, segmentKey, type SegmentKey } from './segment-group.js';

/** SQL: a worker holds segment `s`. A retry's backoff is not a live lease. */
export const HAS_LIVE_LEASE = `(s.lease_token IS NOT NULL AND s.lease_until > ${NOW})`;

/** A worker's right to write one segment. */
export interface Lease extends SegmentKey {
  token: string;
}

export type Outcome =
  | { kind: 'done'; result: string; characters: number }
  | { kind: 'failed'; code: string; message: string }
  /** Back to the queue. `refund` gives the attempt back, when the fault was not the segment's. */
  | { kind: 'retry'; delayMs: number; refund: boolean };

export interface WriteBack extends Lease {
  outcome: Outcome;
}

const STATE_AFTER: Record<Outcome['kind'], SegmentState> = {
  done: 'done',
  failed: 'failed',
  retry: 'processing',
};

/** Writes a group in one fenced statement, and returns how many of its leases still held. */
export async function writeBack(db: EntityManager, group: WriteBack[]): Promise<number> {
  const sql = new SegmentGroup(group);
  const field = (valueOf: (outcome: Outcome) => unknown): string =>
    sql.each(({ outcome }) => valueOf(outcome));
  const { affectedRows } = await db.query<Written>(
    `UPDATE segments FORCE INDEX (PRIMARY) SET
       status = ${field((o) => STATE_AFTER[o.kind])},
       result = ${field((o) => (o.kind === 'done' ? o.result : null))},
       output_characters = ${field((o) => (o.kind === 'done' ? o.characters : 0))},
       error_code = ${field((o) => (o.kind === 'failed' ? o.code : null))},
       error_message = ${field((o) => (o.kind === 'failed' ? o.message : null))},
       attempts = attempts - ${field((o) => (o.kind === 'retry' && o.refund ? 1 : 0))},
       lease_until = ${fromNow(field((o) => (o.kind === 'retry' ? Math.ceil(o.delayMs) : null)))},
       lease_token = NULL, finished_at = ${NOW}
     WHERE ${fence(sql)}`,
    sql.parameters,
  );
  return affectedRows;
}

/** Extends the leases that still hold, and returns the others. */
export async function renew<T extends Lease>(
  db: EntityManager,
  leases: T[],
  leaseMs: number,
): Promise<T[]> {
  const sql = new SegmentGroup(leases);
  const { affectedRows } = await db.query<Written>(
    `UPDATE segments FORCE INDEX (PRIMARY)
     SET lease_until = ${fromNow(sql.bind(leaseMs))} WHERE ${fence(sql)}`,
    sql.parameters,
  );
  if (affectedRows === leases.length) return [];
  const unfenced = new SegmentGroup(leases);
  const stored = await db.query<Lease[]>(
    `SELECT request_id AS requestId, index_no AS \`index\`, lease_token AS token
     FROM segments WHERE ${unfenced.keys()}`,
    unfenced.parameters,
  );
  const tokens = new Map(stored.map((lease) => [segmentKey(lease), lease.token]));
  return leases.filter((lease) => tokens.get(segmentKey(lease)) !== lease.token);
}

/** Matches, and so locks, only the segments that still carry their lease's token. */
function fence(group: SegmentGroup<Lease>): string {
  return `${group.keys()} AND lease_token = ${group.each(({ token }) => token)}`;
}
