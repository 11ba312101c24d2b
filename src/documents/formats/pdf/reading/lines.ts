import type { Span } from '../../../passage.js';
import {
  type Box,
  centreOf,
  heightOf,
  isNear,
  leastBy,
  overlapX,
  overlapY,
  widthOf,
} from '../geometry.js';
import { MAX_PAGE_LINES, tooComplex } from '../limits.js';
import { ASCENT, DESCENT, type Glyph, type Shape } from './drawing.js';
import { append, findSpaces, type Fragment, fragmentsOf, WIDEST_SPACE } from './fragments.js';
import { wordsAfterStretch } from './loose-lines.js';
import { Rows } from './rows.js';

export interface Line extends Fragment {
  /** In the order of reading, as are its glyphs. */
  text: string;
  isRightToLeft: boolean;
  /** How many glyphs at its start look like the bullet or number of an item. */
  markerLength: number;
  /** How sure it is that the line starts an item. A plain `number` may as well end a sentence. */
  marking?: 'bullet' | 'set off' | 'number';
  /** A bullet that is drawn, and not written. */
  bullet?: Shape;
  /** The dots that lead to a page number. They are not among its glyphs. */
  leader: Glyph[];
}

const BULLET = /^[•◦▪▫■□●○‣⁃∙·◆◇❖➢➤►▶✓✔☐☑☒\ufffd]$/;
const NUMBER =
  /^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+\.?|\[\d{1,3}\]|[-–—*])$/;
/** These are markers only if they are raised, or set off by more than a space. */
const BARE_NUMBER = /^(?:\d{1,3}|[A-Zo]|[IVX]{1,5}|[*†‡§∗]+)$/;
const LEADER = /[.·…_]/;
/** After dots or underscores. A page number can be a Roman one. */
const SENTENCE_GOES_ON = /^(?![ivxl]+$)[\p{Ll},;)]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;

/** The lines of text at one angle, from top to bottom. No line crosses a column or a cell. */
export function linesOf(glyphs: Glyph[], shapes: Shape[]): Line[] {
  const sides = shapes
    .filter((shape) => heightOf(shape) > 4)
    .flatMap((shape) => [shape.left, shape.right].map((baseline) => ({ baseline, shape })));
  const rules = new Rows(sides);
  const isRuled = (a: Box, b: Box): boolean =>
    rules
      .between(a.right, b.left)
      .some(
        ({ shape }) =>
          overlapY(shape, a) > 0.6 * heightOf(a) &&
          (widthOf(shape) < 3 || b.left - a.right > 0.7 * heightOf(a)),
      );
  const fragments = fragmentsOf(glyphs, isRuled);
  if (fragments.length > MAX_PAGE_LINES) throw tooComplex('a page has too many pieces of text');
  const lines = joinAcrossGaps(fragments, isRuled).flatMap(cutAtLeaders).map(lineOf);
  const rows = new Rows(lines);
  for (const shape of shapes) markBullet(shape, rows);
  return joinDropCaps(rows);
}

export function textOf(glyphs: Glyph[]): string {
  return glyphs
    .map(({ text, spaceBefore }, at) => (spaceBefore && at ? ` ${text}` : text))
    .join('');
}

/** The runs of dots or underscores that lead to a page number, or are a blank to fill in. */
export function dottedRunsOf(glyphs: Glyph[]): Span[] {
  const shape = glyphs.map(({ text }) => (LEADER.test(text) ? '.' : 'x')).join('');
  return [...shape.matchAll(/\.{5,}/g)].map(({ 0: run, index }) => ({
    start: index,
    end: index + run.length,
  }));
}

/** Joins a marker to its item, and the words of a loosely justified line. */
function joinAcrossGaps(fragments: Fragment[], isRuled: (a: Box, b: Box) => boolean): Fragment[] {
  const rows = new Rows(fragments);
  const stretched = wordsAfterStretch(rows);
  const next = new Map<Fragment, Fragment>();
  const hasLeft = new Set<Fragment>();
  const joined = new Set<Fragment>();
  const inOrder = fragments.toSorted((a, b) => a.left - b.left);
  for (const a of inOrder) {
    const beside = rows.around(a, 0.5 * a.size).filter((b) => b.left > a.right - 0.1 && b !== a);
    const b = leastBy(beside, ({ left }) => left);
    if (!b || joined.has(b) || a.size > 1.8 * b.size || isRuled(a, b)) continue;
    const gap = (b.left - a.right) / Math.max(a.size, b.size);
    const text = a.glyphs.length < 10 ? a.glyphs.map((glyph) => glyph.text).join('') : '';
    const isMarker = !hasLeft.has(a) && [BULLET, NUMBER, BARE_NUMBER].some((one) => one.test(text));
    const startsWords = b.glyphs.slice(0, 12).some((glyph) => /\p{L}/u.test(glyph.text));
    if (gap < 0.9) hasLeft.add(b);
    if (
      (isMarker && startsWords && gap < (BULLET.test(text) ? 4 : 2.5)) ||
      stretched.has(b) ||
      isSpace(a, b, gap, rows)
    ) {
      next.set(a, b);
      joined.add(b);
      hasLeft.add(b);
    }
  }
  const heads = inOrder.filter((fragment) => !joined.has(fragment));
  for (const head of heads) {
    for (let one = next.get(head); one; one = next.get(one)) append(head, one);
  }
  return heads;
}

/** A gap is a space if it is drawn as one, and nothing above or below makes a column of it. */
function isSpace(a: Fragment, b: Fragment, gap: number, rows: Rows<Fragment>): boolean {
  const distance = (one: Glyph | undefined, other: Glyph | undefined): number =>
    Math.abs((one?.order ?? 0) - (other?.order ?? 0));
  const isInSequence =
    distance(a.glyphs.at(-1), b.glyphs[0]) <= 3 || distance(a.glyphs[0], b.glyphs.at(-1)) <= 3;
  // A narrower gap is left only between cells.
  if (gap < WIDEST_SPACE || gap > 4) return false;
  if (!isInSequence || !isNear(a.baseline, b.baseline, 0.3 * a.size)) return false;
  const near = rows
    .around(a, 3.2 * a.size)
    .filter((one) => !isNear(one.baseline, a.baseline, 0.5 * a.size));
  const gapBox = { ...a, left: a.right, right: b.left };
  const across = near.filter((one) => overlapX(one, gapBox) > 0.6 * widthOf(gapBox));
  const isLinedUp = near.some(
    (one) =>
      overlapX(one, gapBox) < widthOf(gapBox) - 0.6 * a.size &&
      (isNear(one.left, b.left, 0.2) ||
        (a.glyphs.length > 1 && isNear(one.right, a.right, 0.2)) ||
        (isNear(centreOf(one), centreOf(b), 0.2) && overlapX(one, a) < 0) ||
        (isNear(one.right, b.right, 0.2) && overlapX(one, a) < 0 && across.length === 0)),
  );
  const isAmidText = across.some((one) => isNear(one.baseline, a.baseline, 1.7 * a.size));
  return isLinedUp
    ? across.length >= 3 && gap < 1.5
    : gap < 1.2 || (isAmidText && (gap < 2 || across.length > 1));
}

/** An entry of a table of contents ends where its dots start. Its page number is a line of its own. */
function cutAtLeaders(fragment: Fragment): (Fragment & { leader: Glyph[] })[] {
  const { glyphs } = fragment;
  findSpaces(glyphs);
  const dots = dottedRunsOf(glyphs).find(
    ({ start, end }) => start > 0 && !SENTENCE_GOES_ON.test(textOf(glyphs.slice(end, end + 10))),
  );
  if (!dots) return [{ ...fragment, leader: [] }];
  const { start, end } = dots;
  const [text, rest] = [glyphs.slice(0, start), glyphs.slice(end)];
  const right = text.at(-1)?.right ?? fragment.right;
  const entry = { ...fragment, glyphs: text, right, leader: glyphs.slice(start, end) };
  return rest[0]
    ? [entry, ...cutAtLeaders({ ...fragment, glyphs: rest, left: rest[0].left })]
    : [entry];
}

function lineOf(fragment: Fragment & { leader: Glyph[] }): Line {
  const { baseline, size } = fragment;
  const count = (pattern: RegExp): number =>
    fragment.glyphs.filter(({ text }) => pattern.test(text)).length;
  const rightToLeft = count(RIGHT_TO_LEFT);
  const isRightToLeft = rightToLeft > 0 && rightToLeft > 0.3 * count(/\p{L}/u);
  const glyphs = isRightToLeft ? inReadingOrder(fragment.glyphs) : fragment.glyphs;
  const box = { top: baseline - ASCENT * size, bottom: baseline + DESCENT * size };
  return {
    ...fragment,
    ...box,
    glyphs,
    text: textOf(glyphs),
    isRightToLeft,
    ...markerOf(glyphs, fragment),
  };
}

function markerOf(
  glyphs: Glyph[],
  { size, baseline }: Fragment,
): Pick<Line, 'markerLength' | 'marking'> {
  const isRaised = (glyph: Glyph): boolean => glyph.baseline < baseline - 0.2 * size;
  const [first] = glyphs as [Glyph];
  const length =
    BULLET.test(first.text) && first.text !== '\ufffd'
      ? 1
      : glyphs.findIndex(
          (glyph, at) => at > 0 && (glyph.spaceBefore || isRaised(glyph) !== isRaised(first)),
        );
  const [last, next] = [glyphs[length - 1], glyphs[length]];
  if (!last || !next) return { markerLength: 0 };
  const text = textOf(glyphs.slice(0, length));
  const following = glyphs.slice(length + 1).find((glyph) => glyph.spaceBefore);
  const gapOf = (a: Glyph, b: Glyph): number => -overlapX(a, b) / size;
  const usualGap = following
    ? gapOf(glyphs[glyphs.indexOf(following) - 1] as Glyph, following)
    : 0.3;
  const isSetOff = gapOf(last, next) > Math.max(0.45, usualGap + 0.15);
  const isSign = length === 1 && first.font.isMath && !/[\p{L}\d]/u.test(text);
  const isMarker = NUMBER.test(text) || BARE_NUMBER.test(text) || isSign;
  if (BULLET.test(text) || (isMarker && isRaised(first)))
    return { markerLength: length, marking: 'bullet' };
  if (isMarker && isSetOff) return { markerLength: length, marking: 'set off' };
  return NUMBER.test(text) ? { markerLength: length, marking: 'number' } : { markerLength: 0 };
}

/** Reverses a line of Arabic or Hebrew, but for the Latin words and the numbers in it. */
function inReadingOrder(glyphs: Glyph[]): Glyph[] {
  const kinds = glyphs.map(({ text }) =>
    /\p{N}/u.test(text) ? 'l' : RIGHT_TO_LEFT.test(text) ? 'r' : /\p{L}/u.test(text) ? 'l' : 'n',
  );
  const runs = [...kinds.join('').matchAll(/l(?:n*l)*|./g)].map(({ 0: run, index }) =>
    glyphs.slice(index, index + run.length),
  );
  let spaceBefore = false;
  return runs.reverse().flatMap((run) => {
    const first = run[0] as Glyph;
    [first.spaceBefore, spaceBefore] = [spaceBefore, first.spaceBefore];
    return run;
  });
}

function markBullet(shape: Shape, rows: Rows<Line>): void {
  if (widthOf(shape) > 30 || !isNear(widthOf(shape), heightOf(shape), 1)) return;
  const line = rows
    .between(shape.bottom - 2, shape.bottom + 15)
    .find(
      ({ left, top, bottom, size }) =>
        left > shape.right &&
        left - shape.right < 2 * size &&
        widthOf(shape) > 0.15 * size &&
        shape.top > top - 1 &&
        shape.bottom < bottom,
    );
  if (line && shape.path) Object.assign(line, { bullet: shape, marking: 'bullet' });
}

/** Makes a drop cap the first letter of its paragraph, whose lines then start where it did. */
function joinDropCaps(rows: Rows<Line>): Line[] {
  return rows.all.filter((cap) => {
    if (!/^\p{Lu}$/u.test(cap.text)) return true;
    const beside = rows
      .between(cap.top, cap.baseline + 0.5 * cap.size)
      .filter(({ size, left }) => size < 0.55 * cap.size && isNear(left, cap.right, 1.2 * size));
    const [first] = beside;
    if (!first || beside.length < 2) return true;
    const { size, baseline, font, paint } = first.glyphs[0] as Glyph;
    first.glyphs.unshift(Object.assign(cap.glyphs[0] as Glyph, { size, baseline, font, paint }));
    first.text = cap.text + first.text;
    for (const line of beside) line.left = cap.left;
    return false;
  });
}
