import { heightOf, isNear, widthOf } from '../geometry.js';
import type { PdfFile } from '../syntax/pdf-file.js';
import { type Block, lastLineOf } from './blocks.js';
import { Interpreter } from './interpreter.js';
import { COLUMN_WIDTH, ENDS_SENTENCE, STARTS_LOWER } from './line-ends.js';
import { type Frame, type Page, readPage } from './page.js';
import { type Paragraph, paragraphOf } from './paragraph.js';
import { Vocabulary } from './vocabulary.js';

/** A page, with the paragraphs that start on it. Some may end on a later page. */
export interface ReadPage {
  page: Page;
  paragraphs: Paragraph[];
}

/** The blocks of a paragraph so far, and the page of the last one. */
interface Chain {
  blocks: Block[];
  lastPage: number;
}

/** Bounds the pages that are in memory at once. */
const MAX_BLOCKS = 4;
/** The share of a page's height in which running headers and footers lie. */
const MARGIN = 0.13;

/** Reads a file page by page. The same file always gives the same paragraphs. */
export function* readPages(file: PdfFile): Generator<ReadPage> {
  const interpreter = new Interpreter(file);
  const vocabulary = new Vocabulary();
  const headers = new Map<string, string[]>();
  const waiting: { page: Page; chains: Chain[] }[] = [];
  /** The paragraphs that stop in the middle of a sentence, by the size of their text. */
  const open = new Map<number, Chain>();
  for (const [at, dict] of file.pages.entries()) {
    const page = readPage(interpreter, dict, at + 1);
    const chains: Chain[] = [];
    for (const frame of page.frames) {
      vocabulary.learn(frame.blocks.flatMap(({ lines }) => lines));
      for (const block of frame.blocks.filter(({ isProse }) => isProse)) {
        const isRunning = isInMargin(block, frame);
        if (isRunning) keepPageNumbers(block, page.number, headers);
        const size = isRunning || frame !== page.frames[0] ? NaN : Math.round(2 * block.size);
        let chain = open.get(size);
        if (chain && continues(chain, block, page.number)) chain.blocks.push(block);
        else chains.push((chain = { blocks: [block], lastPage: 0 }));
        chain.lastPage = page.number;
        if (size && isUnfinished(block) && chain.blocks.length < MAX_BLOCKS) open.set(size, chain);
        else open.delete(size);
      }
    }
    waiting.push({ page, chains });
    const isLast = page.number === file.pages.length;
    for (const [size, { lastPage }] of open)
      if (isLast || lastPage < page.number) open.delete(size);
    const unfinished = new Set(open.values());
    while (waiting[0]?.chains.every((chain) => !unfinished.has(chain))) {
      const [done] = waiting.splice(0, 1) as [(typeof waiting)[0]];
      yield {
        page: done.page,
        paragraphs: done.chains.map(({ blocks }) => paragraphOf(blocks, vocabulary)),
      };
    }
  }
}

/** A line at the top or bottom of the page, and apart from the rest. */
export function isInMargin(block: Block, { paper, blocks }: Frame): boolean {
  const margin = MARGIN * heightOf(paper);
  if (block.lines.length > 1) return false;
  if (block.top > paper.top + margin && block.bottom < paper.bottom - margin) return false;
  const isOuter = (side: 'top' | 'bottom', sign: number): boolean =>
    blocks.every((other) => sign * (other[side] - block[side]) > -2 * block.size);
  return isOuter('top', 1) || isOuter('bottom', -1);
}

/** With its page number as a mark, a running header is the same text on every page. */
function keepPageNumbers(
  { lines: [{ glyphs, text }] }: Block,
  page: number,
  seen: Map<string, string[]>,
): void {
  const shape = glyphs.map(
    (glyph) => (glyph.spaceBefore ? ' ' : '') + (/^\d$/.test(glyph.text) ? glyph.text : 'x'),
  );
  const numbers = [...shape.join('').matchAll(/\d+/g)];
  const key = text.replace(/\d+/g, '0');
  const before = seen.get(key);
  if (!before)
    seen.set(
      key,
      numbers.map(([number]) => number),
    );
  const digits = glyphs.filter((glyph) => /^\d$/.test(glyph.text));
  for (const [at, [number]] of numbers.entries()) {
    const own = digits.splice(0, number.length);
    if (before ? before[at] === number : Number(number) !== page) continue;
    for (const glyph of own) glyph.isKept = true;
  }
}

function isUnfinished(block: Block): boolean {
  const last = lastLineOf(block);
  const isFull = last.isRightToLeft || last.right > block.right - 0.2 * widthOf(block);
  return (
    isFull &&
    widthOf(block) > COLUMN_WIDTH * block.size &&
    !ENDS_SENTENCE.test(last.text) &&
    last.leader.length === 0
  );
}

function continues({ blocks, lastPage }: Chain, block: Block, page: number): boolean {
  const before = blocks.at(-1) as Block;
  const [first] = block.lines;
  const isInNextColumn =
    block.top < before.top + before.size && block.lines.length + before.lines.length > 3;
  if (block.marker.length > 0 || first.bullet || (page === lastPage && !isInNextColumn))
    return false;
  if (widthOf(block) > widthOf(before) + 4 * block.size) return false;
  if (STARTS_LOWER.test(first.text)) return true;
  const [end, start] = [lastLineOf(before).glyphs.at(-1), first.glyphs[0]];
  return (
    before.lines.length > 1 &&
    block.lines.length > 1 &&
    end?.font === start?.font &&
    isNear(first.left, block.left, 1) &&
    isNear(widthOf(before), widthOf(block), 3 * block.size) &&
    (page > lastPage || block.top < before.top - 2 * block.size || before.lines.length > 8)
  );
}
