import type { EngineCall, FailureKind } from '../engine.js';
import { failed, invalidReply } from '../failures.js';

export interface EngineResult {
  text: string;
}

/** The default export of a `module` engine. `signal` aborts when the result is no longer wanted. */
export type EngineFunction = (
  call: EngineCall,
  signal: AbortSignal,
) => EngineResult | Promise<EngineResult>;

/** An error with these fields chooses what happens to the segment. Any other error is retried. */
export interface EngineFailure {
  kind: FailureKind;
  /** Shown to the caller, up to 500 characters. */
  message: string;
  /** Shown to the caller: up to 64 lower-case letters, digits and `_`. */
  code?: string;
  /** For `unavailable`: how long to pause the engine. */
  retryAfterMs?: number;
}

/** Plain data, since an error loses its own fields on the way out of a thread. */
export type Outcome = EngineResult | (EngineFailure & { code: string });

const DEFAULT_CODES = new Map<unknown, string>([
  ['passing', 'engine_failed'],
  ['lasting', 'engine_refused'],
  ['unavailable', 'engine_unavailable'],
]);

/** Importing even a loaded module costs more than a quick call to it. */
const loaded = new Map<string, { default?: unknown }>();

async function load(url: string): Promise<EngineFunction> {
  if (!loaded.has(url)) loaded.set(url, (await import(url)) as object);
  const exported = loaded.get(url)?.default;
  if (typeof exported !== 'function') throw new Error('its default export is not a function');
  return exported as EngineFunction;
}

export async function checkModule(url: string): Promise<void> {
  await load(url);
}

export async function callModule(
  { url, call }: { url: string; call: EngineCall },
  signal: AbortSignal = new AbortController().signal,
): Promise<Outcome> {
  try {
    const run = await load(url);
    const { text }: { text?: unknown } = (await run(call, signal)) ?? {};
    if (typeof text === 'string') return { text };
    throw invalidReply('The module did not return { text } with a string.');
  } catch (error) {
    return classify(error);
  }
}

function classify(error: unknown): Outcome {
  const { kind, code, message, name, retryAfterMs } = Object(error) as Record<string, unknown>;
  const defaultCode = DEFAULT_CODES.get(kind);
  if (defaultCode === undefined) {
    // A message that was not written for the caller may hold an address or a key.
    const label = [code, name].find((part) => typeof part === 'string' && /^\w{1,64}$/.test(part));
    return classify(failed(`The module threw ${(label as string | undefined) ?? 'an error'}.`));
  }
  return {
    kind: kind as FailureKind,
    code: typeof code === 'string' && /^[a-z0-9_]{1,64}$/.test(code) ? code : defaultCode,
    message: String(message).slice(0, 500).toWellFormed(),
    retryAfterMs: typeof retryAfterMs === 'number' ? retryAfterMs : undefined,
  };
}
