import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from './random.js';
import { SETTINGS } from './settings.js';

/** Of 10,000 calls. A 429 or a 503 pauses a whole worker, so those are rare. */
const BEHAVIOURS = [
  [9750, 'quick'],
  [60, 'slow'],
  [150, '500'],
  [30, '400'],
  [2, '429'],
  [2, '503'],
  [6, 'hang'],
];

/**
 * Makes a `ControlledEngine` unreliable, and returns its log. Each answer includes its call's
 * number, because an attempt's number is used again after a refund. Answers differ in length, so
 * that a bill shows which one it counted.
 */
export function makeUnreliable(engine, seed) {
  const log = [];
  const callsSoFar = new Map();
  engine.answer = async (call) => {
    const { requestId, index, attempt, text, params } = call;
    const segment = `${params.submission} ${index}`;
    callsSoFar.set(segment, (callsSoFar.get(segment) ?? 0) + 1);
    const random = new Random(seed, 'engine', segment, callsSoFar.get(segment));
    const behaviour = random.weighted(BEHAVIOURS);
    const entry = {
      submission: params.submission,
      requestId,
      index,
      attempt,
      text,
      behaviour,
      answer: null,
    };
    const id = log.push(entry);

    if (behaviour === 'hang') return new Promise(() => undefined);
    await sleep(
      behaviour === 'slow' ? random.between(200, SETTINGS.LEASE_MS * 1.5) : random.between(0, 80),
    );
    if (Number(behaviour)) {
      const headers = behaviour === '500' ? {} : { 'Retry-After': random.pick(['0', '1']) };
      return { status: Number(behaviour), headers, body: { error: `Cannot do "${text}"` } };
    }
    const answer = `${text} attempt ${attempt} call ${id} ${'𝄞'.repeat(random.between(0, 30))}`;
    if (!call.aborted) entry.answer = answer;
    return answer;
  };
  return log;
}
