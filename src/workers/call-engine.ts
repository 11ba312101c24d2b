import { countCharacters } from '../documents/characters.js';
import { marksProblem, plainText } from '../documents/marks.js';
import { type Engine, EngineError, MAX_RESULT_CHARACTERS } from '../engines/engine.js';
import type { Claimed } from '../segments/claim.js';

interface CheckedResult {
  result: string;
  characters: number;
}

/**
 * One engine call, with its answer checked. Rejects with an `EngineError`, or with the reason that
 * `abort` was given; and does so at once, even if the engine ignores its signal.
 */
export async function callEngine(
  engine: Engine,
  segment: Claimed,
  abort: AbortController,
  timeoutMs: number,
): Promise<CheckedResult> {
  const { signal } = abort;
  const timer = setTimeout(() => {
    abort.abort(new EngineError('passing', 'engine_timeout', `No answer within ${timeoutMs} ms.`));
  }, timeoutMs);
  const { format, sourceLang, targetLang, params } = segment.request;
  const { source: text, requestId, index, attempt } = segment;
  try {
    const result = await new Promise<string>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      const call = { text, format, sourceLang, targetLang, requestId, index, attempt };
      engine
        .run({ ...call, params: JSON.parse(params) as Record<string, unknown> }, signal)
        .then(resolve, reject);
    });
    return check(segment, result);
  } finally {
    clearTimeout(timer);
  }
}

function check(segment: Claimed, result: string): CheckedResult {
  if (countCharacters(result) > MAX_RESULT_CHARACTERS) {
    const message = `The result is over the limit of ${MAX_RESULT_CHARACTERS} characters.`;
    throw new EngineError('lasting', 'result_too_large', message);
  }
  if (!result.isWellFormed()) {
    throw new EngineError('lasting', 'result_malformed', 'The result is not valid Unicode.');
  }
  // A language model may well keep the marks on its next try.
  const problem = marksProblem(segment, result);
  if (problem !== undefined) throw new EngineError('passing', 'marks_damaged', problem);
  return { result, characters: countCharacters(plainText(result, segment.marks)) };
}
