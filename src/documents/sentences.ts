import type { SentenceRules } from './abbreviations.js';

// U+FFF9 to U+FFFC stand for markup: an opening tag, invisible markup, a closing tag and an object.
const ENDING =
  /([.!?…‼⁇-⁉\u037e।॥؟۔։።။។。！？｡．]+)((?:["'”’“‘»«›)\]}」』）】》\ufffb]|\s»(?=\s))*)((?:[^\S\u00a0\u202f]|[\ufffa\ufffb])*)/g;
const NEEDS_NO_SPACE = /[。！？｡]/;
const WORD_BEFORE = /[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}.'’-]*$/u;
const WORD_AFTER = /^[\s"'“‘„«»(¿¡\ufff9]*([\p{L}\p{M}]+|.?)/u;
const BEFORE_A_NUMBER = /^(?:nos?|nr|n|pp?|figs?|vol|art|ch|cap|sec|eq|ed|abb|kap|mar|ju[nl]|sep)$/;
const CONTEXT = 32;

/** The positions at which a sentence begins, after the first. */
export function sentenceStarts(text: string, rules: SentenceRules): number[] {
  const starts: number[] = [];
  for (const match of text.matchAll(ENDING)) {
    const next = match.index + match[0].length;
    if (next === text.length) break;
    const before = text.slice(Math.max(starts.at(-1) ?? 0, match.index - CONTEXT), match.index);
    if (endsSentence(before, match, text.slice(next, next + CONTEXT), rules)) starts.push(next);
  }
  return starts;
}

function endsSentence(
  before: string,
  match: string[],
  after: string,
  rules: SentenceRules,
): boolean {
  const [, stop = '', closers = '', space] = match;
  const quoted = /[^\ufffb]/.test(closers);
  // In Japanese, と or って after a quotation carries the sentence on.
  if (NEEDS_NO_SPACE.test(stop)) return !(quoted && /^[とっ]/.test(after));
  if (!space) return stop === '．' && !/\d$/.test(before);
  const next = WORD_AFTER.exec(after)?.[1] ?? '';
  if (/^[.,;:!?…]/.test(next)) return false;
  if (stop !== '.' || quoted) return !/^\p{Ll}/u.test(next) && !/[[(]$/.test(before);
  return fullStopEnds(before, next, after, rules);
}

function fullStopEnds(before: string, next: string, after: string, rules: SentenceRules): boolean {
  const word = WORD_BEFORE.exec(before)?.[0] ?? '';
  const key = word.toLowerCase();
  if (rules.leading.has(key)) return false;
  const isListNumber = /(?:^|:\s)[\s\ufff9]*(?:\d{1,3}(?:\.\d{1,3})*|\p{L}|[IVX]+)$/u.test(before);
  if (isListNumber) return false;
  if (BEFORE_A_NUMBER.test(key) && /^\d/.test(next)) return false;

  const isLowerCase = /^\p{Ll}/u.test(next);
  const isInitials = /^(?:\p{L}{1,2}\.-?)*\p{L}$/u.test(word) && /\p{Lu}|\p{Ll}/u.test(word);
  const isOrdinal = rules.ordinals && /^(?:\d{1,3}|\d\d?\.\d\d?|[IVX]+)$/.test(word);
  if (isInitials || isOrdinal || rules.trailing.has(key)) {
    return !isLowerCase && rules.starters.has(next.toLowerCase()) && !/^\p{L}\./u.test(after);
  }
  // Before a small letter, a short word is more likely an abbreviation than a sentence's last.
  return !isLowerCase || /^\p{L}{5,}$/u.test(word);
}
