import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from './checker/cases.js';
import { now } from './clock.js';
import { Random } from './random.js';
import { SETTINGS } from './settings.js';

/** Weights, by kind of call. A 429 or a 503 can pause a whole worker, so those are rare. */
const BEHAVIOURS = {
  usual: { quick: 9750, slow: 60, 500: 150, 400: 30, 429: 2, 503: 2, hang: 6 },
  // The calls that a resume finds in flight must end in every way.
  slow: { quick: 40, slow: 40, 'slow 500': 10, 'slow 400': 7, hang: 3 },
  hedge: { quick: 60, slow: 20, 500: 10, 400: 5, hang: 5 },
  batch: { quick: 950, slow: 10, 500: 15, 400: 5, 'one missing': 18, hang: 2 },
  // The narrow engine has no faults of its own, so only another account can hold one up.
  narrow: { steady: 1 },
  bad: { 'bad text': 1 },
  failing: { 'slow 500': 1 },
  lasting: { lasting: 1 },
  refused: { 400: 1 },
  // A request with a backup: its first engine fails some segments, and is late with others.
  breaking: { quick: 75, 400: 12, 500: 5, lasting: 8 },
};

const DURATIONS_MS = {
  quick: [0, 80],
  steady: [400, 600],
  slow: [200, SETTINGS.LEASE_MS * 1.5],
  lasting: [3000, 3500],
};

/** Gives `ControlledEngine`s their behaviour, and returns their log: an entry for each segment sent. */
export function runEngines(engines, seed, onCall) {
  const log = [];
  const callsOf = new Map();
  const answer = async (engine, call) => {
    const { requestId, params, glossary, segments = [call] } = call;
    const { submission } = params;
    onCall(submission);
    const first = `${submission ?? requestId} ${segments[0].index}`;
    const earlier = callsOf.get(first) ?? [];
    const hedge = engine !== 'batched' && earlier.some((other) => isTwin(other, call));
    callsOf.set(first, [...earlier, call]);
    const random = new Random(seed, 'engine', first, earlier.length);
    const weights = Object.entries(BEHAVIOURS[kindOf(engine, call, hedge)]);
    const behaviour = random.weighted(weights.map(([name, weight]) => [weight, name]));
    const entries = segments.map(({ index, attempt, text }, at) => ({
      ...{ id: log.length + at, submission, requestId, index, attempt, text, glossary },
      ...{ engine, hedge, behaviour, inBatch: segments.length > 1 },
      ...{ at: now(), to: null, answer: null, inputTokens: 0, outputTokens: 0 },
    }));
    log.push(...entries);

    if (behaviour === 'hang') return new Promise(() => undefined);
    await sleep(random.between(...(DURATIONS_MS[behaviour.split(' ')[0]] ?? DURATIONS_MS.quick)));
    call.ended = true;
    for (const entry of entries) entry.to = now();
    return failureOf(behaviour, entries, random) ?? replyTo(call, entries, random);
  };
  for (const [name, engine] of Object.entries(engines))
    engine.answer = (call) => answer(name, call);
  return log;
}

function kindOf(engine, { segments, params: { texts } }, hedge) {
  if (engine === 'narrow' && [undefined, 'slow'].includes(texts)) return engine;
  if (segments) return 'batch';
  if (texts === 'breaking' && engine !== 'test') return 'usual';
  return texts ?? (hedge ? 'hedge' : 'usual');
}

/** A call under the same lease that is still in flight. */
function isTwin(other, { requestId, attempt }) {
  const inFlight = !other.ended && !other.aborted;
  return inFlight && other.requestId === requestId && other.attempt === attempt;
}

function failureOf(behaviour, entries, random) {
  if (behaviour === 'one missing') {
    return { body: { segments: entries.slice(1).map(({ index, text }) => ({ index, text })) } };
  }
  const error = { body: { error: `Cannot do "${entries[0].text}"` } };
  if (behaviour === 'bad text') return { ...error, status: 503 };
  const status = Number(behaviour.split(' ').at(-1));
  if (!status) return undefined;
  const headers = status === 500 ? {} : { 'Retry-After': random.pick(['0', '1']) };
  return { ...error, status, headers };
}

/**
 * Each answer names its entry, because an attempt's number is used again by a hedge, a resume or
 * after a refund. The name is in letters, since a stray number makes a batch look misaligned. Answers
 * differ in length, so that a bill shows which one it counted.
 */
function replyTo(call, entries, random) {
  const segments = entries.map((entry) => {
    const name = String(entry.id).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
    const text = `${entry.text} call ${name} ${'𝄞'.repeat(random.between(0, 10))}`;
    if (!call.aborted) entry.answer = text;
    // In step with the length, so that a segment's share of a batch is exactly its own count.
    if (entry.engine === 'batched') {
      entry.inputTokens = 2 * (entry.text.length + 1);
      entry.outputTokens = 3 * (text.length + 1);
    }
    return { index: entry.index, text };
  });
  const usage = {
    inputTokens: sum(entries, ({ inputTokens }) => inputTokens),
    outputTokens: sum(entries, ({ outputTokens }) => outputTokens),
  };
  return { body: { ...(call.segments ? { segments } : { text: segments[0].text }), usage } };
}
