import { EngineError } from './engine.js';

/** A wrong `Retry-After` must not stop an engine for days. */
const MAX_PAUSE_MS = 3_600_000;

export function boundedPause(ms: number): number | undefined {
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(Math.ceil(ms), 0), MAX_PAUSE_MS);
}

export function unavailable(message: string, retryAfterMs?: number): EngineError {
  return new EngineError('unavailable', 'engine_unavailable', message, retryAfterMs);
}

/** The engine broke down on this call. */
export function failed(message: string): EngineError {
  return new EngineError('passing', 'engine_failed', message);
}

/** The engine will not take this call. */
export function refused(message: string): EngineError {
  return new EngineError('lasting', 'engine_refused', message);
}

export function invalidReply(message: string): EngineError {
  return new EngineError('lasting', 'invalid_reply', message);
}

export function aborted(): EngineError {
  return failed('The call was stopped before the engine answered.');
}
