import { IDEOGRAPHIC } from '../../../scripts.js';
import { type Box, centreOf, isNear, median, union } from '../geometry.js';
import type { Glyph } from './drawing.js';
import { Rows } from './rows.js';

/** Glyphs from left to right, with no gap that could be one between columns. */
export interface Fragment extends Box {
  glyphs: Glyph[];
  baseline: number;
  size: number;
}

/** Distances in this folder are in multiples of the size of the text, unless they are in points. */
export const WORD_GAP = 0.13;
export const WIDEST_SPACE = 0.65;
const WIDEST_TYPED_SPACE = 0.8;
/** TeX prints an accent and its letter one over the other. */
const ACCENTS = '`´ˆ˜¯˘˙¨˚˝ˇ¸˛';
const COMBINING = '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328';

/** Groups the glyphs of one angle by their places. `isRuled` says whether a rule parts two boxes. */
export function fragmentsOf(glyphs: Glyph[], isRuled: (a: Box, b: Box) => boolean): Fragment[] {
  const fragments: Fragment[] = [];
  let open: Fragment[] = [];
  const words = wordsOf(glyphs);
  const cellStarts = tightCellStarts(words);
  for (const word of words.sort((a, b) => a.left - b.left)) {
    open = open.filter(({ right, size }) => word.left - right < 2 * size);
    const near = open.filter((fragment) => isNear(fragment.baseline, word.baseline, fragment.size));
    if (near.some((fragment) => dropIfRepeated(fragment, word))) continue;
    const candidates = near.filter((one) => continues(one, word) && !isRuled(one, word));
    const distance = ({ baseline }: Fragment): number => Math.abs(baseline - word.baseline);
    const [best] = candidates.sort((a, b) => distance(a) - distance(b));
    if (best && !cellStarts.has(word)) append(best, word);
    else fragments.push(open[open.push(word) - 1] as Fragment);
  }
  return fragments;
}

/** Where it starts among the glyphs that the page draws. */
export function orderOf({ glyphs }: Fragment): number {
  return glyphs[0]?.order ?? 0;
}

export function append(fragment: Fragment, next: Fragment): void {
  const isScript = next.size < 0.9 * fragment.size;
  const leads = next.size > 1.1 * fragment.size || next.glyphs.length > fragment.glyphs.length;
  if (!isScript && leads && (fragment.glyphs.length < 4 || next.glyphs.length > 3)) {
    [fragment.baseline, fragment.size] = [next.baseline, next.size];
  }
  for (const glyph of next.glyphs) fragment.glyphs.push(glyph);
  Object.assign(fragment, union([fragment, next]));
}

/** Sets `spaceBefore` from the gaps, since many files have no spaces, and some have too many. */
export function findSpaces(glyphs: Glyph[]): void {
  let right = glyphs[0]?.left ?? 0;
  const gaps = glyphs.map((glyph) => {
    const gap = (glyph.left - right) / glyph.size;
    right = Math.max(right, glyph.right);
    return gap;
  });
  const letters = glyphs.filter(({ text, font }) => !font.isMath && /\p{L}/u.test(text)).length;
  const tracking = letters > 3 && letters > 0.6 * glyphs.length ? median(gaps.slice(1)) : 0;
  const least = WORD_GAP + (tracking < 0.6 ? Math.max(0, tracking) : 0);
  for (const [at, glyph] of glyphs.entries()) {
    const gap = gaps[at] ?? 0;
    const isSpaced = glyph.spaceBefore && gap > 0.04;
    const isIdeographic = (): boolean =>
      IDEOGRAPHIC.test(glyph.text) && IDEOGRAPHIC.test(glyphs[at - 1]?.text ?? '');
    glyph.spaceBefore = at > 0 && (isSpaced || (gap > least && (gap > 0.6 || !isIdeographic())));
  }
}

/** Glyphs that are drawn one after another, and touch. */
function wordsOf(glyphs: Glyph[]): Fragment[] {
  const words: Fragment[] = [];
  let last: Glyph | undefined;
  let isSpaced = false;
  for (const glyph of glyphs) {
    if (glyph.text === ' ') {
      glyph.follows = last;
      isSpaced = true;
      continue;
    }
    const word = words.at(-1);
    const { left, top, right, bottom, baseline, size } = glyph;
    const touches =
      word &&
      last &&
      (glyph.text === '' ||
        combine(last, glyph) ||
        hangs(glyph, last) ||
        (!isSpaced &&
          isNear(baseline, word.baseline, 0.1 * size) &&
          left > (last.left + last.right) / 2 - 0.01 &&
          left - word.right < WORD_GAP * size));
    glyph.spaceBefore = isSpaced;
    if (touches) {
      word.glyphs.push(glyph);
      word.right = Math.max(word.right, right);
    } else words.push({ glyphs: [glyph], left, top, right, bottom, baseline, size });
    [last, isSpaced] = [glyph, false];
  }
  return words;
}

/**
 * In a table without rules, a column's widest cell can end as near to the next as a word would. No
 * space is typed there, and the next cell lines up exactly with one in another row.
 */
function tightCellStarts(words: Fragment[]): Set<Fragment> {
  const [tight, wide]: [Fragment[], Fragment[]] = [[], []];
  let spaces = 0;
  for (const [at, word] of words.entries()) {
    const before = words[at - 1];
    if (!before || !isNear(before.baseline, word.baseline, 0.1 * word.size)) continue;
    const gap = (word.left - before.right) / word.size;
    if (word.glyphs[0]?.spaceBefore) spaces++;
    else if (gap > WORD_GAP) (gap > WIDEST_SPACE ? wide : tight).push(word);
  }
  // Some programs type no spaces at all.
  if (spaces <= tight.length) return new Set();
  const cells = new Rows(wide);
  const isLinedUp = (word: Fragment): boolean =>
    cells
      .around(word, 12 * word.size)
      .some(({ left, right }) => isNear(left, word.left, 0.05) || isNear(right, word.right, 0.05));
  return new Set(tight.filter(isLinedUp));
}

/** TeX's large brackets and root signs hang from a baseline at their top. */
function hangs({ font, size, baseline, left }: Glyph, last: Glyph): boolean {
  const rise = (last.baseline - baseline) / size;
  return (
    font.isMath &&
    size > 0.9 * last.size &&
    rise > 0.5 &&
    rise < 1.2 &&
    isNear(left, last.right, 0.4 * size)
  );
}

/** Makes one letter of an accent and the letter under it. */
function combine(first: Glyph, second: Glyph): boolean {
  const isAccent = ({ text }: Glyph): boolean => text.length === 1 && ACCENTS.includes(text);
  const [accent, letter] = isAccent(first) ? [first, second] : [second, first];
  if (!isAccent(accent) || !/^\p{L}$/u.test(letter.text)) return false;
  const centre = centreOf(accent);
  if (centre < letter.left || centre > letter.right) return false;
  if (!isNear(accent.baseline, letter.baseline, 0.5 * letter.size)) return false;
  const mark = COMBINING[ACCENTS.indexOf(accent.text)] ?? '';
  [letter.text, accent.text] = [(letter.text.replace('ı', 'i') + mark).normalize(), ''];
  return true;
}

/** A shadow, or a bold face that is faked, prints the same text twice. */
function dropIfRepeated(fragment: Fragment, word: Fragment): boolean {
  if (word.left > fragment.right - 0.1 * word.size) return false;
  const recent = fragment.glyphs.slice(-word.glyphs.length - 40);
  const twins = word.glyphs.map((glyph) =>
    recent.find(
      ({ text, left, right, baseline }) =>
        text === glyph.text &&
        isNear(left, glyph.left, 0.45 * (right - left)) &&
        isNear(baseline, glyph.baseline, 0.15 * glyph.size),
    ),
  );
  if (twins.includes(undefined)) return false;
  for (const [at, glyph] of word.glyphs.entries()) {
    const twin = twins[at] as Glyph;
    glyph.follows = twin;
    if (glyph.order > twin.order) twin.paint = glyph.paint;
  }
  return true;
}

function continues(fragment: Fragment, word: Fragment): boolean {
  const [small, large] = fragment.size < word.size ? [fragment, word] : [word, fragment];
  const isTyped = [fragment.glyphs.at(-1), word.glyphs[0]].some(
    (one) => one?.font.family === 'mono',
  );
  const gap = (word.left - fragment.right) / large.size;
  if (gap > (isTyped ? WIDEST_TYPED_SPACE : WIDEST_SPACE)) return false;
  const drop = (small.baseline - large.baseline) / large.size;
  const isScript = small.size < 0.9 * large.size;
  // A drop cap is far larger than the lines beside it.
  if (small.size < 0.45 * large.size && large.glyphs.length === 1) return false;
  if (isScript) return drop > -0.62 && drop < 0.42 && gap > -2;
  return Math.abs(drop) < 0.3 && gap > -1;
}
