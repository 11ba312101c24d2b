// When a request moves to its backup. Moving costs the calls in flight, and the first engine is the
// one that was asked for, so a slow engine keeps the request for as long as the backup can afford.
import type { Progress } from '../../segments/progress.js';

/** What workers report of an engine, as it holds for one account. */
export interface Pace {
  hasWorker: boolean;
  paused: boolean;
  /** Null until it has finished a call. */
  measured: { segmentsPerSecond: number; callMs: number } | null;
  /** The pending segments in its queue. */
  queued: number;
}

export interface Situation extends Progress {
  totalMs: number;
  leftMs: number;
  first: Pace;
  backup: Pace;
  /** The pending segments of the first engine, up to the request's last. */
  ahead: number;
}

/** So many failures with no result in between are the engine's, and not those of single texts. */
const FAILURES_IN_A_ROW = 10;
const MAX_TENTH_MS = 30_000;
/** The first engine must be expected to finish within this share of the time left. */
const ON_TIME = 0.9;

function tenthOf(totalMs: number): number {
  return Math.min(totalMs / 10, MAX_TENTH_MS);
}

/** A shorter silence says nothing. */
export function patienceMs(totalMs: number): number {
  return Math.min(totalMs / 10, 1000);
}

/** The time over which a request's rate is measured. It must hold a whole call. */
export function windowMs(totalMs: number, { measured }: Pick<Pace, 'measured'>): number {
  return Math.max(tenthOf(totalMs), 1.5 * (measured?.callMs ?? totalMs / 5));
}

export function needsBackup(now: Situation): boolean {
  const { unfinished, failed, backup } = now;
  if (!backup.hasWorker) return false;
  if (unfinished === 0) return failed > 0;
  return !backup.paused && (isDown(now) || isTooSlow(now));
}

function isDown(now: Situation): boolean {
  const { first, totalMs, leftMs, lastDoneMs, failedSinceLastDone, onFirstAttempt } = now;
  const silentMs = lastDoneMs ?? totalMs - leftMs;
  if (silentMs < patienceMs(totalMs)) return false;
  if (!first.hasWorker) return true;
  // One refusal pauses a healthy engine for a moment, while its other calls are still in flight.
  if (silentMs < Math.min(first.measured?.callMs ?? 0, totalMs / 4)) return false;
  // Failures come sooner than results, so they must also outnumber the calls that may yet succeed.
  return first.paused || failedSinceLastDone >= Math.max(FAILURES_IN_A_ROW, onFirstAttempt);
}

function isTooSlow(now: Situation): boolean {
  const { unfinished, failed, first, backup, totalMs, leftMs } = now;
  // For noticing, and for the move itself.
  const moveMs = tenthOf(totalMs);
  const rest = unfinished + failed;
  const aloneMs = backupMs(now, rest);
  const isSilent = (now.lastDoneMs ?? totalMs - leftMs) > windowMs(totalMs, first);
  const firstMs = firstEngineMs(now);
  const isLastChance = isSilent && leftMs <= 1.5 * aloneMs + moveMs;
  // What has failed goes to the backup afterwards, and needs time too.
  const afterMs = failed > 0 ? backupMs(now, failed) + moveMs : 0;
  if (!isLastChance && firstMs + afterMs <= ON_TIME * leftMs) return false;
  if (backup.measured && !isLastChance && aloneMs >= firstMs + afterMs) return false;
  if (((backup.measured ?? first.measured)?.callMs ?? 0) > leftMs) return false;
  // The other requests that wait for the first engine may move too.
  const crowd = Math.max(rest, first.queued + failed) + backup.queued;
  return leftMs <= 2 * (backupMs(now, crowd) + moveMs);
}

/**
 * How long the first engine would take for the rest, or 0 while there is nothing to go by. A request
 * among many has few results, so its own rate is noisy, and the queue must say the same.
 */
function firstEngineMs(now: Situation): number {
  const [byQueue, byResults] = [msByQueue(now), msByResults(now)];
  return Math.min(byQueue ?? byResults ?? 0, byResults ?? Infinity);
}

/** The workers' rate follows a change only within seconds, so the request's own calls correct it. */
function msByQueue({
  first: { measured },
  ahead,
  unfinished,
  callMs,
}: Situation): number | undefined {
  if (measured === null) return undefined;
  const usualMs =
    (1000 * Math.max(ahead, unfinished)) / measured.segmentsPerSecond + measured.callMs;
  return usualMs * Math.max(callMs / measured.callMs, 1);
}

function msByResults(now: Situation): number | undefined {
  const { unfinished, startedMs, recentlyDone, recentSpanMs } = now;
  if (startedMs === null) return undefined;
  const window = windowMs(now.totalMs, now.first);
  if (recentlyDone === 0) return startedMs < window ? 0 : Infinity;
  // Calls that start together end together, and the window may hold less than two such waves.
  return (unfinished * Math.min(window, recentSpanMs ?? window)) / recentlyDone;
}

/** A backup that has never been called is given a quarter of the request's time. */
function backupMs({ backup: { measured }, totalMs }: Situation, segments: number): number {
  if (measured === null) return totalMs / 4;
  return (1000 * segments) / measured.segmentsPerSecond + measured.callMs;
}
