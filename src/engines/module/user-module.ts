import type { BatchResult, EngineBatch, EngineCall, EngineResult, FailureKind } from '../engine.js';
import { failed, invalidReply } from '../failures.js';
import { batchResultOf, valueAt, resultOf } from '../reply.js';

/** The default export of a `module` engine. `signal` aborts when the result is no longer wanted. */
export type EngineFunction = (
  call: EngineCall,
  signal: AbortSignal,
) => EngineResult | Promise<EngineResult>;

/** The export `batch` of a `module` engine, which gets the calls of several segments. */
export type BatchFunction = (
  batch: EngineBatch,
  signal: AbortSignal,
) => BatchResult | Promise<BatchResult>;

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
export type Outcome = EngineResult | BatchResult | (EngineFailure & { code: string });

export interface ModuleCall {
  url: string;
  call: EngineCall | EngineBatch;
}

const DEFAULT_CODES = new Map<unknown, string>([
  ['passing', 'engine_failed'],
  ['lasting', 'engine_refused'],
  ['unavailable', 'engine_unavailable'],
]);

/** Importing even a loaded module costs more than a quick call to it. */
const loaded = new Map<string, Record<string, unknown>>();

async function load<T>(url: string, name: 'default' | 'batch'): Promise<T> {
  if (!loaded.has(url)) loaded.set(url, (await import(url)) as Record<string, unknown>);
  const exported = loaded.get(url)?.[name];
  if (typeof exported !== 'function') throw new Error(`its ${name} export is not a function`);
  return exported as T;
}

export async function checkModule({
  url,
  batches,
}: {
  url: string;
  batches: boolean;
}): Promise<void> {
  await load(url, 'default');
  if (batches) await load(url, 'batch');
}

export async function callModule(
  { url, call }: ModuleCall,
  signal: AbortSignal = new AbortController().signal,
): Promise<Outcome> {
  try {
    if ('segments' in call) {
      return batchResultOf(await (await load<BatchFunction>(url, 'batch'))(call, signal));
    }
    const result = await (await load<EngineFunction>(url, 'default'))(call, signal);
    if (typeof valueAt(result, 'text') === 'string') return resultOf(result);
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
