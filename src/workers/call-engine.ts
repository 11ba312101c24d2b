import {
  BatchResult,
  Engine,
  EngineError,
  EngineJob,
  Guidance,
  type OpenEngine,
} from '../engines/engine.js';
import { Settings } from '../platform/settings/settings.js';
import { ClaimedCall } from '../segments/claim.js';
import { Done } from '../segments/write-back.js';
import { acceptReply } from './accept-reply.js';
import { applyTerms, textOf, type CallWithTerms } from './apply-terms.js';

/**
 * One engine call, with its answers checked. Rejects with an `EngineError`, or with the reason that
 * `abort` was given; and does so at once, even if the engine ignores its signal.
 */
export async function callEngine(
  open: OpenEngine,
  claimed: ClaimedCall,
  abort: AbortController,
  { segmentTimeoutMs: timeoutMs, maxAttempts }: Settings,
): Promise<Done[]> {
  const { signal } = abort;
  const call = applyTerms(claimed, open);
  const timer = setTimeout(() => {
    abort.abort(new EngineError('passing', 'engine_timeout', `No answer within ${timeoutMs} ms.`));
  }, timeoutMs);
  try {
    const reply = await new Promise<BatchResult>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      run(open.engine, call, signal).then(resolve, reject);
    });
    return acceptReply(call, reply, maxAttempts);
  } finally {
    clearTimeout(timer);
  }
}

async function run(engine: Engine, call: CallWithTerms, signal: AbortSignal): Promise<BatchResult> {
  const { id: requestId, format, sourceLang, targetLang, params, guidance } = call.request;
  const job: EngineJob = {
    format,
    sourceLang,
    targetLang,
    requestId,
    params: JSON.parse(params) as Record<string, unknown>,
    ...(guidance ? (JSON.parse(guidance) as Guidance) : undefined),
    ...call.neighbours,
    ...(call.glossary && { glossary: call.glossary }),
  };
  if (engine.runBatch && call.segments.length > 1) {
    const segments = call.segments.map((segment) => ({
      index: segment.index,
      text: textOf(call, segment).source,
      attempt: segment.attempt,
      ...(segment.note && { context: segment.note }),
    }));
    return engine.runBatch({ ...job, segments }, signal);
  }
  const [{ index, attempt, note }] = call.segments;
  const { source } = textOf(call, call.segments[0]);
  if (note) job.context = job.context ? `${job.context}\n\n${note}` : note;
  const { text, usage } = await engine.run({ text: source, ...job, index, attempt }, signal);
  return { segments: [{ index, text }], usage };
}
