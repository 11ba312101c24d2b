import type { Connection } from '../../database/connection.js';
import type { ListedEngine } from '../../database/repositories/engine.repository.js';
import { DomainError } from '../../platform/errors.js';
import { countAhead } from '../../segments/probe.js';

/**
 * The share of a request's spare time that the work ahead of it may take. The rest is for other
 * accounts' later requests, which are positioned ahead of it. Without a margin, at twice the
 * capacity and with 50 accounts, almost every admitted request misses its deadline.
 */
const MARGIN = 0.55;

interface Candidate {
  segments: number;
  lastPosition: number;
  /** On this process's monotonic clock. */
  deadline: number;
}

/**
 * Refuses a request that the work ahead of it would make late. Positions are fair, so an account
 * that floods the queue has more ahead of it than a quiet one.
 */
export async function assertNotOverloaded(
  db: Connection,
  { name, segmentsPerSecond, callMs }: ListedEngine,
  { segments, lastPosition, deadline }: Candidate,
): Promise<void> {
  // With no worker or no measurement there is nothing to judge by, and fleets scale from zero.
  if (!segmentsPerSecond || segments === 0) return;
  const aloneMs = Math.max((segments / segmentsPerSecond) * 1000, callMs ?? 0);
  const spareMs = deadline - performance.now() - aloneMs;
  // It would be late on an idle fleet too, so coming back later is no cure.
  if (spareMs < 0) return;
  const allowed = Math.floor(((MARGIN * spareMs) / 1000) * segmentsPerSecond);
  // Counted to twice the allowance, which is enough to say when to come back.
  const ahead = await countAhead(db, name, lastPosition, 2 * allowed + 1);
  if (ahead <= allowed) return;
  const retryAfterSeconds = Math.ceil((ahead - allowed) / segmentsPerSecond);
  throw new DomainError(
    'overloaded',
    `Too much work is ahead for the request to finish by its deadline. Nothing is stored or ` +
      `billed. Try again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
  );
}
