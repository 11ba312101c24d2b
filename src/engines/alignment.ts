import { MARK_PATTERN } from '../documents/marks.js';
import { lengthOf } from './text-length.js';

/** A segment's source and the answer that a batch gave for it. */
export interface Answered {
  source: string;
  result: string;
}

interface Words {
  source: Set<string>;
  result: Set<string>;
}

const WORD = /\d+|\p{L}+/gu;

/**
 * Whether each translation of a batch fits its own source. The right ids do not prove that: models
 * merge, shift and repeat items. A false alarm costs only smaller calls.
 */
export function isAligned(items: Answered[]): boolean {
  const words = items.map(({ source, result }) => ({
    source: wordsOf(source),
    result: wordsOf(result),
  }));
  const clashes = (at: number, other: number): boolean =>
    at !== other &&
    (hasWordsOf(words[at] as Words, words[other] as Words) ||
      repeats(items[at] as Answered, items[other] as Answered));
  return (
    lengthsFit(items) && items.every((_, at) => items.every((_, other) => !clashes(at, other)))
  );
}

function wordsOf(text: string): Set<string> {
  return new Set(text.replace(MARK_PATTERN, ' ').toLowerCase().match(WORD));
}

/** The batch itself shows how much longer its target language is. */
function lengthsFit(items: Answered[]): boolean {
  const lengths = items.map(({ source, result }) => [source.trim(), result.trim()].map(lengthOf));
  const ratios = lengths.map(([source = 0, result = 0]) => (result + 1) / (source + 1));
  const usual = ratios.sort((a, b) => a - b)[(ratios.length - 1) >> 1] ?? 1;
  return lengths.every(([source = 0, result = 0]) => {
    const expected = source * usual;
    return (
      (result > 0 || source === 0) && result < 1.8 * expected + 15 && result > expected / 2 - 10
    );
  });
}

/** Numbers and names survive a translation, and so show which source an answer came from. */
function hasWordsOf(own: Words, other: Words): boolean {
  const shared = [...own.result].filter((word) => other.source.has(word));
  const foreign = shared.filter((word) => !own.source.has(word));
  if (foreign.some((word) => /\d/.test(word))) return true;
  // A short word may be one of the target language by chance, as "a" and "no" are in Spanish.
  const shortest = 2 * shared.length > own.result.size ? 3 : 4;
  const isWhole = shared.length === other.source.size;
  return foreign.some((word) => word.length >= shortest && (isWhole || !other.result.has(word)));
}

/** Different sources seldom have the same translation, unless it is very short. */
function repeats(own: Answered, other: Answered): boolean {
  const answer = other.result.trim();
  const hasSource = own.source.toLowerCase().includes(other.source.trim().toLowerCase());
  return lengthOf(answer) >= 12 && own.result.includes(answer) && !hasSource;
}
