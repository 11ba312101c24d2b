import { times } from '../support/until.js';
import { TELLTALE } from './settings.js';

const SIZES = [
  [30, [1, 3]],
  [35, [4, 30]],
  [26, [31, 120]],
  [9, [121, 500]],
];

const MANNERS = [
  [40, 'wait'],
  [25, 'poll'],
  [8, 'wait and cancel'],
  [7, 'poll and cancel'],
  [12, 'hang up'],
  [8, 'send twice at once'],
];

/** Their lengths differ in bytes, UTF-16 units and code points. */
const WORDS = ['house', 'señor', '日本語', '🙂', "it's", 'a\\b', '"so"', '?'];

/** What one caller wants done. It may take several sends, but must never be billed twice. */
export function drawOrder(id, accountId, random) {
  const manner = random.weighted(MANNERS);
  const sourceOf = (index) =>
    `${TELLTALE} ${index} ${random.pick(WORDS).repeat(random.between(1, 8))}`;
  return {
    id,
    accountId,
    manner,
    // A waiting caller learns its request's id early only by sending it again.
    keyed: ['wait and cancel', 'send twice at once'].includes(manner) || random.chance(0.5),
    deadlineMs: random.chance(0.15) ? random.between(100, 600) : random.between(3000, 8000),
    sources: times(random.between(...random.weighted(SIZES)), sourceOf),
  };
}
