import type { Connection } from '../../database/connection.js';
import { EngineRepository, type ListedEngine } from '../../engines/catalog/engine.repository.js';
import { DomainError } from '../../platform/errors.js';
import { countExcessAhead, countRivals, headOfQueue, runsOthers } from '../../segments/probe.js';
import { marginOf } from './margin.js';

/** Up to this many segments can do with the slots that are kept for quiet accounts. */
const SMALL_REQUEST = 15;
/** So few segments ahead of a small request are no wait, if the engine has a slot for each. */
const FEW_AHEAD = 8;
/** With up to this many other accounts in the queue, a quiet one soon has its turn. */
const FEW_RIVALS = 4;
const MAX_RETRY_AFTER_STUCK_S = 10;

interface Incoming {
  id: string;
  accountId: string;
  segments: number;
  /** The head of the queue that gave it its positions. Work before that raced it, and is not counted. */
  head: number;
  lastPosition: number;
  /** The account's other active requests on the engine. */
  active: number;
  /** On this process's monotonic clock. */
  deadline: number;
  /** What was left of the deadline before the request waited for its turn to be stored. */
  timeAllowedMs: number;
}

/**
 * Refuses a request that the work ahead of it would make late. Positions are fair, so an account
 * that floods the queue has more ahead of it than a quiet one. One whose backup has room is let in.
 */
export async function assertNotOverloaded(
  db: Connection,
  engine: ListedEngine,
  incoming: Incoming,
  backupName?: string,
): Promise<void> {
  try {
    await assertInTime(db, engine, incoming);
  } catch (error) {
    if (!(error instanceof DomainError) || backupName === undefined) throw error;
    const backup = (await new EngineRepository(db).list()).find(({ name }) => name === backupName);
    if (!backup?.slots || backup.paused) throw error;
    const head = await headOfQueue(db, backupName);
    // All that the account has ahead on the first engine may move before it.
    const segments = Math.max(incoming.segments, incoming.lastPosition - incoming.head);
    const rate = backup.segmentsPerSecond ?? Infinity;
    if ((1000 * segments) / rate > incoming.timeAllowedMs) throw error;
    await assertInTime(db, backup, { ...incoming, head, lastPosition: head + segments });
  }
}

async function assertInTime(
  db: Connection,
  { name, slots, segmentsPerSecond, callMs, spareSlots, stuckMs }: ListedEngine,
  { id, accountId, segments, head, lastPosition, active, deadline, timeAllowedMs }: Incoming,
): Promise<void> {
  if (segments === 0) return;
  if (stuckMs && stuckMs > timeAllowedMs && (await runsOthers(db, name, accountId))) {
    const seconds = Math.min(Math.ceil(stuckMs / 1000), MAX_RETRY_AFTER_STUCK_S);
    throw overloaded('Slow calls hold every slot of the engine, so it is too busy', seconds);
  }
  // What is ahead of it is then held back, and says nothing about its wait.
  if (active < spareSlots && segments <= SMALL_REQUEST) return;
  // With no worker or no measurement there is nothing to judge by, and fleets scale from zero.
  if (!slots || !segmentsPerSecond || callMs === null) return;
  // It would be late on an idle fleet too, so coming back later is no cure. The rate is no measure
  // of that: an overload lowers it, and would then let everything in.
  if (Math.max(segments / slots, 1) * callMs > timeAllowedMs) return;

  const aloneMs = Math.max((segments / segmentsPerSecond) * 1000, callMs);
  // One that only the rate makes too large is still admitted to an empty queue.
  const spareMs = aloneMs > timeAllowedMs ? 0 : deadline - performance.now() - aloneMs;
  const margin = marginOf(name);
  const byRate = Math.floor(((margin.shareFor(accountId) * spareMs) / 1000) * segmentsPerSecond);
  // Others' slow and failing calls lower the rate, and must not get a quiet account refused.
  const isQuiet = active === 0 && segments <= SMALL_REQUEST;
  const allowed = isQuiet ? Math.max(byRate, Math.min(slots, FEW_AHEAD)) : byRate;
  const excess = await countExcessAhead(db, name, { head, position: lastPosition, id }, allowed);
  if (excess === 0) return;
  // Nor must their dead segments, which lie ahead until they are swept.
  if (isQuiet && (await countRivals(db, name, { head, accountId }, FEW_RIVALS + 1)) <= FEW_RIVALS)
    return;
  margin.refused(accountId);
  throw overloaded('Too much work is ahead', Math.ceil(excess / segmentsPerSecond));
}

function overloaded(cause: string, retryAfterSeconds: number): DomainError {
  return new DomainError(
    'overloaded',
    `${cause} for the request to finish by its deadline. Nothing is stored or billed. ` +
      `Try again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
  );
}
