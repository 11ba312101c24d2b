import type { Connection } from '../database/connection.js';
import { Binds, NOW } from '../database/sql.js';
import { type Candidate, selectCandidates } from './candidates.js';

/**
 * An expired lease can mean that this segment crashed its worker. So on its last attempt, a
 * takeover runs with no other takeover in its process, and a second crash fails it alone.
 */
export type Takeover = 'ordinary' | 'last';

/** Which segments a worker can take. */
export interface ClaimFilter {
  engine: string;
  maxAttempts: number;
  /** The takeovers that it runs now. */
  running: Takeover[];
}

/** Undefined for a first attempt, a retry, or a segment that has no attempt left. */
export function takeoverOf(segment: Candidate, { maxAttempts }: ClaimFilter): Takeover | undefined {
  if (segment.leaseToken === null || segment.attempts >= maxAttempts) return undefined;
  return segment.attempts === maxAttempts - 1 ? 'last' : 'ordinary';
}

/**
 * SQL: this worker may take the segment, whose lease has run out. A segment that waits for a retry
 * has a lease without a token, which runs out with its backoff.
 */
export function isExpired(segment: string, filter: ClaimFilter, binds: Binds): string {
  const lastAttempt = binds.bind(filter.maxAttempts - 1);
  const takesOrdinary = binds.bind(!filter.running.includes('last'));
  const takesLast = binds.bind(filter.running.length === 0);
  return `${segment}.status = 'processing' AND ${segment}.lease_until <= ${NOW}
    AND (${segment}.lease_token IS NULL OR ${segment}.attempts > ${lastAttempt}
      OR IF(${segment}.attempts = ${lastAttempt}, ${takesLast}, ${takesOrdinary}))`;
}

/** Locks segments whose lease has run out, the oldest expiry first. */
export async function lockExpired(
  db: Connection,
  filter: ClaimFilter,
  limit: number,
): Promise<Candidate[]> {
  const binds = new Binds();
  const expired = selectCandidates(db, filter.engine)
    .andWhere(isExpired('s', filter, binds), binds.values)
    .orderBy('s.leaseUntil')
    .limit(limit);
  const rows = await db.forceIndex<Candidate>('queue', expired);
  const last = rows.find((row) => takeoverOf(row, filter) === 'last');
  return last ? rows.filter((row) => row === last || !takeoverOf(row, filter)) : rows;
}
