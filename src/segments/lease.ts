import type { EntityManager } from 'typeorm';
import { fromNow, NOW } from '../database/clock.js';
import type { Written } from '../database/database.js';
import type { SegmentState } from './segment.entity.js';

/** SQL: a worker holds segment `s`. A retry's backoff is not a live lease. */
export const HAS_LIVE_LEASE = `(s.lease_token IS NOT NULL AND s.lease_until > ${NOW})`;

/** A worker's right to write one segment. */
export interface Lease {
  id: string;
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
  const sql = new PerRow(group);
  const field = (valueOf: (outcome: Outcome) => unknown): string =>
    sql.value(({ outcome }) => valueOf(outcome));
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
     WHERE ${sql.fence()}`,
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
  const sql = new PerRow(leases);
  const { affectedRows } = await db.query<Written>(
    `UPDATE segments FORCE INDEX (PRIMARY)
     SET lease_until = ${fromNow(sql.value(() => leaseMs))} WHERE ${sql.fence()}`,
    sql.parameters,
  );
  if (affectedRows === leases.length) return [];
  const rows = await db.query<{ id: string; token: string | null }[]>(
    'SELECT id, lease_token AS token FROM segments WHERE id IN (?)',
    [leases.map(({ id }) => BigInt(id))],
  );
  const tokens = new Map(rows.map(({ id, token }) => [id, token]));
  return leases.filter(({ id, token }) => tokens.get(id) !== token);
}

/** Builds one statement for many segments. Its parts must be used in the order of the calls. */
class PerRow<T extends Lease> {
  readonly parameters: unknown[] = [];

  constructor(private readonly rows: T[]) {}

  value(valueOf: (row: T) => unknown): string {
    const values = this.rows.map(valueOf);
    if (values.every((value) => value === values[0])) {
      this.parameters.push(values[0]);
      return '?';
    }
    this.rows.forEach(({ id }, at) => this.parameters.push(BigInt(id), values[at]));
    return `CASE id ${'WHEN ? THEN ? '.repeat(values.length)}END`;
  }

  /** Matches, and so locks, only the segments that still carry their lease's token. */
  fence(): string {
    this.parameters.push(this.rows.map(({ id }) => BigInt(id)));
    return `id IN (?) AND lease_token = ${this.value(({ token }) => token)}`;
  }
}
