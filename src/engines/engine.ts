/** One segment as an engine receives it: the `http` engine's body and a module's first argument. */
export interface EngineCall {
  text: string;
  format: string;
  sourceLang: string | null;
  targetLang: string | null;
  params: Record<string, unknown>;
  requestId: string;
  index: number;
  /** Counts from 1. */
  attempt: number;
}

/** Canonical BCP 47 tags. */
export interface LanguagePair {
  source: string;
  target: string;
}

/** What a worker publishes about an engine, so that an API node can admit requests for it. */
export interface EngineDescription {
  name: string;
  type: string;
  /** Null when the engine takes any languages. A source of `*` stands for any source. */
  pairs: LanguagePair[] | null;
  /** Whether a request needs a target language, and a source that is given or detected. */
  needsLanguages: boolean;
  /** Whether placeholders, URLs and e-mail addresses are hidden from the engine. */
  shield: boolean;
}

export interface Engine {
  /** Rejects with an `EngineError`, and promptly once `signal` aborts. */
  run(call: EngineCall, signal: AbortSignal): Promise<string>;
  close(): Promise<void>;
}

export interface OpenEngine {
  description: EngineDescription;
  /** Slots in one process. */
  concurrency: number;
  /** Set if the engine runs only this many calls, or groups of calls, and keeps the rest waiting. */
  runsAtOnce?: number;
  /** For the whole fleet. */
  callsPerMinute?: number;
  /** The share of extra calls that may go to second tries at slow ones. */
  hedgePercent?: number;
  engine: Engine;
}

export function isEngineName(name: unknown): name is string {
  return typeof name === 'string' && /^[a-z0-9_-]{1,64}$/.test(name);
}

/** The longest result of one segment, in characters. */
export const MAX_RESULT_CHARACTERS = 100_000;

/**
 * - `passing`: another attempt may succeed.
 * - `lasting`: the segment fails at once.
 * - `unavailable`: the engine is down or overloaded, so the attempt is refunded. While the engine
 *   serves other segments, it counts as `passing`.
 */
export type FailureKind = 'passing' | 'lasting' | 'unavailable';

/** The caller sees `code` and `message`, so neither holds an engine's address or credentials. */
export class EngineError extends Error {
  /** Of the upstream's reply, if there was one. */
  status: number | undefined;

  constructor(
    readonly kind: FailureKind,
    readonly code: string,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export const TOO_MANY_REQUESTS = 429;
