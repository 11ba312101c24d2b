import { times } from '../support/until.js';
import { CANARY } from './settings.js';

const SIZES = [
  [30, [1, 3]],
  [35, [4, 30]],
  [26, [31, 120]],
  [9, [121, 500]],
];

const MODES = [
  [40, 'wait'],
  [25, 'poll'],
  [8, 'wait and cancel'],
  [7, 'poll and cancel'],
  [12, 'hang up'],
  [8, 'send twice at once'],
];

/** Their lengths differ in bytes, UTF-16 units and code points. */
const WORDS = ['house', 'señor', '日本語', '🙂', "it's", 'a\\b', '"so"', '?'];

/** A request as a caller means it. It may be sent several times, but must be billed only once. */
export function randomSubmission(id, accountId, random) {
  const mode = random.weighted(MODES);
  const sourceOf = (index) =>
    `${CANARY} ${index} ${random.pick(WORDS).repeat(random.between(1, 8))}`;
  return {
    id,
    accountId,
    mode,
    // A waiting caller learns its request's id early only by sending it again.
    keyed: ['wait and cancel', 'send twice at once'].includes(mode) || random.chance(0.5),
    deadlineMs: random.chance(0.15) ? random.between(100, 600) : random.between(3000, 8000),
    sources: times(random.between(...random.weighted(SIZES)), sourceOf),
  };
}
