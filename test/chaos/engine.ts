import { setTimeout as sleep } from 'node:timers/promises';
import { now } from './clock.js';
import { Random } from './random.js';
import { SETTINGS } from './settings.js';

/** Weights, by kind of call. A 429 or a 503 pauses a whole worker, so those are rare. */
const BEHAVIOURS = {
  usual: { quick: 9750, slow: 60, 500: 150, 400: 30, 429: 2, 503: 2, hang: 6 },
  // The calls that a resume finds in flight must end in every way.
  slow: { quick: 40, slow: 40, 'slow 500': 10, 'slow 400': 7, hang: 3 },
  hedge: { quick: 60, slow: 20, 500: 10, 400: 5, hang: 5 },
  // The narrow engine has no faults of its own, so only another account can hold one up.
  narrow: { steady: 1 },
  bad: { 'bad text': 1 },
};

const DURATIONS_MS = { quick: [0, 80], steady: [400, 600], slow: [200, SETTINGS.LEASE_MS * 1.5] };

/**
 * Gives `ControlledEngine`s their behaviour, and returns their log. Each answer includes its call's
 * number, because an attempt's number is used again by a hedge, a resume or after a refund. Answers
 * differ in length, so that a bill shows which one it counted.
 */
export function runEngines(engines, seed) {
  const log = [];
  const callsOf = new Map();
  const answer = async (engine, call) => {
    const { requestId, index, attempt, text, params } = call;
    const { submission, texts } = params;
    const segment = `${submission ?? requestId} ${index}`;
    const earlier = callsOf.get(segment) ?? [];
    const hedge = earlier.some((other) => isTwin(other, call));
    callsOf.set(segment, [...earlier, call]);
    const random = new Random(seed, 'engine', segment, earlier.length);
    const kind =
      engine === 'narrow' && texts !== 'bad' ? engine : (texts ?? (hedge ? 'hedge' : 'usual'));
    const behaviour = random.weighted(
      Object.entries(BEHAVIOURS[kind]).map(([name, weight]) => [weight, name]),
    );
    const entry = {
      ...{ submission, requestId, index, attempt, text, engine, hedge, behaviour },
      ...{ at: now(), to: null, answer: null },
    };
    const id = log.push(entry);

    if (behaviour === 'hang') return new Promise(() => undefined);
    await sleep(random.between(...(DURATIONS_MS[behaviour.split(' ')[0]] ?? DURATIONS_MS.quick)));
    call.ended = true;
    entry.to = now();
    const error = { body: { error: `Cannot do "${text}"` } };
    if (behaviour === 'bad text') return { ...error, status: 503 };
    const status = Number(behaviour.split(' ').at(-1));
    if (status) {
      const headers = status === 500 ? {} : { 'Retry-After': random.pick(['0', '1']) };
      return { ...error, status, headers };
    }
    const result = `${text} attempt ${attempt} call ${id} ${'𝄞'.repeat(random.between(0, 30))}`;
    if (!call.aborted) entry.answer = result;
    return result;
  };
  for (const [name, engine] of Object.entries(engines))
    engine.answer = (call) => answer(name, call);
  return log;
}

/** A call under the same lease that is still in flight. */
function isTwin(other, { requestId, attempt }) {
  const inFlight = !other.ended && !other.aborted;
  return inFlight && other.requestId === requestId && other.attempt === attempt;
}
