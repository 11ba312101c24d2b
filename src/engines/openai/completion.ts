import { EngineResult, EngineError, IndexedText } from '../engine.js';
import { invalidReply, refused, failed, unavailable, boundedPause } from '../failures.js';
import { statusFailure } from '../remote/http-failures.js';
import { valueAt, usageOf, stringAt } from '../reply.js';

/** What compatible servers call the natural end of an answer. */
const FINISHED = new Set<unknown>(['stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence']);
const REASONING_TAGS = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['[THINK]', '[/THINK]'],
] as const;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

export interface Completion extends EngineResult {
  /** It reached the limit of tokens, so it is never a result. */
  cutOff: boolean;
}

export function cutOffFailure(): EngineError {
  return invalidReply("The model's answer was cut off: lower maxSegmentCharacters.");
}

export function readCompletion(reply: unknown): Completion {
  const choice = valueAt(reply, 'choices', 0);
  // A router that has already sent its 200 can report a failure only in the body.
  const error = valueAt(reply, 'error') ?? valueAt(choice, 'error');
  if (error) throw lateFailure(error);
  if (!choice) throw invalidReply('The engine\'s reply has no "choices".');
  const reason = valueAt(choice, 'finish_reason') ?? 'stop';
  const cutOff = reason === 'length';
  if (reason === 'content_filter' || valueAt(choice, 'message', 'refusal')) {
    throw refused('The model refused the text.');
  }
  if (!FINISHED.has(reason) && !cutOff) throw failed('The model did not finish its answer.');
  const usage = usageOf(valueAt(reply, 'usage'), 'prompt_tokens', 'completion_tokens');
  return { text: contentOf(valueAt(choice, 'message')), usage, cutOff };
}

function contentOf(message: unknown): string {
  const content = valueAt(message, 'content');
  if (!Array.isArray(content)) return content ? stringAt(message, 'content') : '';
  const parts = content.filter(
    (part) => !/^(thinking|reasoning)$/.test(String(valueAt(part, 'type'))),
  );
  return parts.map((part) => stringAt(part, 'text')).join('');
}

function lateFailure(error: unknown): EngineError {
  const status = Number(valueAt(error, 'code'));
  if (!(status >= 400 && status < 600)) return failed('The engine reported an error.');
  return statusFailure(Math.trunc(status), {});
}

/** Reads what the body of a 429 adds: that the quota is spent, or how long to wait. */
export function explainLimit(failure: EngineError, body: string): EngineError {
  const delaySeconds = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  let explained = failure;
  if (body.includes('"insufficient_quota"')) {
    const message = "The engine's own quota is spent, which only its operator can cure.";
    explained = new EngineError('lasting', 'engine_quota_spent', message);
  } else if (delaySeconds && failure.retryAfterMs === undefined) {
    explained = unavailable(failure.message, boundedPause(Number(delaySeconds) * 1000));
  }
  return Object.assign(explained, { status: failure.status });
}

/** The opening tag may be missing, as some templates put it in the prompt, and so may the closing. */
export function withoutReasoning(content: string, source: string): string {
  let answer = content.trim();
  for (const [open, close] of REASONING_TAGS) {
    const parts = answer.split(close);
    // The source's own closing tags are text, and come last.
    const own = source.split(close).length;
    if (parts.length > own) answer = parts.slice(-own).join(close).trim();
    else if (answer.startsWith(open) && !source.includes(open)) return '';
  }
  return answer;
}

/** A batch's answer by id. Chat or a code fence around the object is dropped. */
export function readItems(answer: string, sources: IndexedText[]): Record<number, string> {
  const json = answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1);
  let items: Record<number, unknown>;
  try {
    items = JSON.parse(json) as typeof items;
  } catch {
    throw failed("The model's answer is not a JSON object.");
  }
  // Strings are counted in the text, since parsing hides an id that comes twice.
  const isExact = json.match(JSON_STRING)?.length === 2 * sources.length;
  if (isExact && sources.every(({ index }) => typeof items[index] === 'string')) {
    return items as Record<number, string>;
  }
  throw failed("The model's answer has other ids than the call.");
}
