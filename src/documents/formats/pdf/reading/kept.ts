import { isNear } from '../geometry.js';
import type { Glyph } from './drawing.js';
import { orderOf } from './fragments.js';
import { dottedRunsOf, type Line } from './lines.js';

/** Signs that stand for themselves, and that fonts for text often lack. */
const SIGN = /(?![©®™°№±×÷¬])[\p{So}\p{Sm}]/u;
const MATH_LETTER = /[\u{1d400}-\u{1d7ff}]/u;
const CODE_SIGNS = /[{}=;<>_[\]$#\\|]/g;
/** Without its spaces, and perhaps after the number of the line. */
const STATEMENT =
  /^\d*(?:\/\/|#include|#define|return\w*;$)|(?:[={}]|\w\[|[a-z]\(\w{2}).*[;{}](?:\/\/.*)?$|\)\{$/;
const SENTENCE = /(?:\b\p{Ll}{2,},? ){4}/u;

export const FUNCTIONS = /^(?:a?(?:sin|cos|tan)h?|log|ln|exp|(?:arg)?(?:max|min)|lim|sup|det|mod)$/;

/** Marks the glyphs of formulas, code, signs and blanks. On a typed page, a fixed width does not mean code. */
export function findKept(lines: Line[]): void {
  const isTyped = isTypedPage(lines);
  for (const line of lines) {
    for (const glyph of line.glyphs) {
      const { text, font, size, baseline } = glyph;
      const isScript = size < 0.9 * line.size && !isNear(baseline, line.baseline, 0.1 * size);
      glyph.isKept =
        font.isMath ||
        (font.family === 'mono' && !isTyped && text < '\u2e80') ||
        (isScript && !/\p{L}/u.test(text)) ||
        (text > '\x7f' && (SIGN.test(text) || MATH_LETTER.test(text)));
    }
    for (const { start, end } of dottedRunsOf(line.glyphs))
      for (const glyph of line.glyphs.slice(start, end)) glyph.isKept = true;
    if (line.glyphs.some(isMath)) keepWholeFormulas(line);
  }
  for (const row of rowsOf(lines)) {
    const text = row.map((line) => line.text).join(' ');
    if (text.length > 200 || !STATEMENT.test(text.replaceAll(' ', ''))) continue;
    if (SENTENCE.test(text.replace(/\/ ?\/.*/, ''))) continue;
    for (const glyph of row.flatMap(({ glyphs }) => glyphs)) glyph.isKept = true;
  }
}

function isTypedPage(lines: Line[]): boolean {
  const typed = lines.filter(({ glyphs }) => glyphs.every(({ font }) => font.family === 'mono'));
  const [text = '', all = ''] = [typed, lines].map((some) =>
    some.map((line) => line.text).join(' '),
  );
  const signs = text.match(CODE_SIGNS)?.length ?? 0;
  return text.length > 0.85 * all.length && signs < 0.015 * text.length;
}

/** A line of a listing falls into pieces at its wide gaps. */
function rowsOf(lines: Line[]): Line[][] {
  const rows: Line[][] = [];
  for (const line of lines.toSorted((a, b) => orderOf(a) - orderOf(b))) {
    const last = rows.at(-1)?.at(-1);
    const follows =
      last && isNear(last.baseline, line.baseline, 1) && line.left - last.right < 3 * line.size;
    if (follows) rows.at(-1)?.push(line);
    else rows.push([line]);
  }
  return rows;
}

function isMath({ font, text }: Glyph): boolean {
  return font.isMath || (text.length === 2 && MATH_LETTER.test(text));
}

/** TeX takes a formula's digits, brackets, functions and some signs from the font of the text. */
function keepWholeFormulas({ glyphs, size }: Line): void {
  const kinds = glyphs.map((glyph, at): string => {
    const { text, isKept, spaceBefore } = glyph;
    if (isMath(glyph)) return 'm';
    const isScript = glyph.size < 0.9 * size && !spaceBefore && at > 0;
    if (isKept || isScript || /^[\d=+<>|]?$/.test(text)) return 'k';
    return /[()[\]:/]/.test(text) ? 'b' : 't';
  });
  for (const { 0: run, index } of kinds.join('').matchAll(/(?<!t)t{2,6}(?!t)/g)) {
    const word = glyphs.slice(index, index + run.length).map(({ text }) => text);
    if (FUNCTIONS.test(word.join(''))) kinds.fill('k', index, index + run.length);
  }
  for (const { 0: run, index } of kinds.join('').matchAll(/[mkb]+/g)) {
    if (!run.includes('m')) continue;
    const part = glyphs.slice(index, index + run.length);
    const text = part.map((glyph) => glyph.text).join('');
    const surplus = text.split(/[([]/).length - text.split(/[)\]]/).length;
    if (surplus > 0 && run.startsWith('b')) part.shift();
    if ((surplus < 0 || text.endsWith(':')) && run.endsWith('b')) part.pop();
    for (const glyph of part) glyph.isKept = true;
  }
}
