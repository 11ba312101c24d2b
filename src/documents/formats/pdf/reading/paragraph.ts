import { IDEOGRAPHIC } from '../../../scripts.js';
import { writeCode } from '../../shared/zipped/extract-syntax.js';
import { groupBy, leastBy } from '../geometry.js';
import type { Block } from './blocks.js';
import type { Glyph } from './drawing.js';
import type { Line } from './lines.js';
import { type Style, styleKey, styleOf } from './style.js';
import type { Vocabulary } from './vocabulary.js';

/** Glyphs that are drawn again as they are, wherever the translation puts them. */
export interface Kept {
  words: { glyphs: Glyph[]; line: Line }[];
}

/** Prose that is translated as a whole. It has several blocks if it goes on in another column. */
export interface Paragraph {
  blocks: Block[];
  /** Its text, with a code for each mark. A code's index is a position in `marks`. */
  body: string;
  style: Style;
  marks: (Style | Kept)[];
}

interface Run {
  spaceBefore: boolean;
  text: string;
  key: string;
  style: Style;
  kept?: Kept;
}

const HYPHEN = /[-‐\u00ad]/;

export function paragraphOf(blocks: Block[], vocabulary: Vocabulary): Paragraph {
  const runs = runsOf(
    blocks.flatMap(({ lines }) => lines),
    vocabulary,
  );
  const prose = groupBy(
    runs.filter(({ kept }) => !kept),
    ({ key }) => key,
  ).values();
  const [usual = runs[0] as Run] =
    leastBy(prose, (same) => -same.reduce((sum, run) => sum + weightOf(run), 0)) ?? [];
  const marks: Paragraph['marks'] = [];
  const pieces = runs.map(({ spaceBefore, text, key, style, kept }, at) => {
    const space = spaceBefore && at > 0 ? ' ' : '';
    if (kept) return space + writeCode('object', marks.push(kept) - 1);
    if (key === usual.key || (!style.link && !usual.style.link && !/[\p{L}\p{N}]/u.test(text)))
      return space + text;
    const index = marks.push(style) - 1;
    return (
      space + writeCode(style.link ? 'link' : 'open', index) + text + writeCode('close', index)
    );
  });
  return { blocks, body: pieces.join('').normalize(), style: usual.style, marks };
}

/** A link, an underline or a highlight is a mark even where it is most of the text, or spaces would get it. */
function weightOf({ text, style }: Run): number {
  return style.link || style.decorations.length > 0 ? text.length / 1000 : text.length;
}

function runsOf(lines: Line[], vocabulary: Vocabulary): Run[] {
  const runs: Run[] = [];
  for (const [at, line] of lines.entries()) {
    const [above, below] = [lines[at - 1], lines[at + 1]];
    const dropsHyphen =
      below && vocabulary.isDivided(line.text, below.text) && !line.glyphs.at(-1)?.isKept;
    const glyphs = dropsHyphen ? line.glyphs.slice(0, -1) : line.glyphs;
    for (const [position, word] of wordsOf(glyphs).entries()) {
      addWord(
        runs,
        word,
        line,
        position > 0 || (above !== undefined && isSpaceBetween(above, line)),
      );
    }
  }
  return runs;
}

function addWord(runs: Run[], word: Glyph[], line: Line, isSpaced: boolean): void {
  const wordSize = word.reduce(
    (most, { size, isKept }) => (isKept ? most : Math.max(most, size)),
    0,
  );
  let style: Style | undefined;
  let key = '';
  for (const [at, glyph] of word.entries()) {
    const spaceBefore = at === 0 && isSpaced;
    const last = runs.at(-1);
    if (!style || !looksAlike(glyph, word[at - 1] as Glyph)) {
      style = styleOf(glyph, line, wordSize);
      key = styleKey(style);
    }
    const text = glyph.text === '\u00ad' ? '' : glyph.text;
    if (!glyph.isKept && (text !== '' || !last?.kept)) {
      if (last?.key === key && !last.kept) last.text += spaceBefore ? ` ${text}` : text;
      else runs.push({ spaceBefore, text, key, style });
    } else if (!last?.kept) {
      runs.push({
        spaceBefore,
        text: '',
        key,
        style,
        kept: { words: [{ glyphs: [glyph], line }] },
      });
    } else if (at === 0) last.kept.words.push({ glyphs: [glyph], line });
    else last.kept.words.at(-1)?.glyphs.push(glyph);
  }
}

function looksAlike(a: Glyph, b: Glyph): boolean {
  const isPlain = !a.decorations && !b.decorations && a.link === b.link;
  return (
    isPlain &&
    a.font === b.font &&
    a.paint === b.paint &&
    a.size === b.size &&
    a.baseline === b.baseline
  );
}

function wordsOf(glyphs: Glyph[]): Glyph[][] {
  const words: Glyph[][] = [];
  for (const glyph of glyphs) {
    if (glyph.spaceBefore || !words.at(-1)?.push(glyph)) words.push([glyph]);
  }
  return words;
}

function isSpaceBetween(above: Line, below: Line): boolean {
  const [before = ' ', last = ''] = above.text.slice(-2);
  if (before !== ' ' && (HYPHEN.test(last) || /[–—]/.test(last)))
    return /^(?:and|or|und|oder) /.test(below.text);
  if (/(?:https?:|www\.)\S*[/_=?&:]$|\w@$/.test(above.text.slice(-200))) return false;
  return !IDEOGRAPHIC.test(last) || !IDEOGRAPHIC.test(below.text[0] ?? '');
}
