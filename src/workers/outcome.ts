import { EngineError, TOO_MANY_REQUESTS } from '../engines/engine.js';
import type { Claimed } from '../segments/claim.js';
import type { Failed, Retry } from '../segments/write-back.js';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 5000;
/** No request waits longer than this, so a longer Retry-After can only be a mistake. */
const MAX_RETRY_AFTER_MS = 3_600_000;

/** The segment goes back to the queue at once, and this attempt does not count. */
export const HAND_BACK: Retry = { kind: 'retry', delayMs: 0, refund: true };

/** How long to leave an engine alone after its `failures`-th failure in a row. */
export function backoffMs(failures: number, { retryAfterMs = 0 }: EngineError): number {
  const doubled = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS);
  return Math.max(doubled * (0.5 + Math.random() / 2), Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
}

/** An engine's stray exception may quote the text or a secret, so its message is not passed on. */
export function asEngineError(error: unknown): EngineError {
  if (error instanceof EngineError) return error;
  return new EngineError('passing', 'engine_error', 'The engine failed unexpectedly.');
}

/** The engine is at fault, so no attempt is used. The wait keeps workers from passing it round. */
export function deferral(error: EngineError, { deferrals }: Claimed): Retry {
  const delayMs = backoffMs(error.status === TOO_MANY_REQUESTS ? 1 : deferrals + 1, error);
  return { kind: 'retry', delayMs, refund: true, deferred: true };
}

/** Any segment of a failed batch may be the cause, so none pays for it until it fails alone. */
export function inHalves(segments: number): Retry {
  return { ...HAND_BACK, batchLimit: Math.ceil(segments / 2) };
}

export function failedAttempt(
  error: EngineError,
  { attempt }: Claimed,
  maxAttempts: number,
): Retry | Failed {
  if (error.kind !== 'lasting' && attempt < maxAttempts) {
    return { kind: 'retry', delayMs: backoffMs(attempt, error), refund: false };
  }
  return { kind: 'failed', code: error.code, message: error.message.slice(0, 500).toWellFormed() };
}
