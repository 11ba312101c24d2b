import type { StateBlock } from 'markdown-it';
import { indentOf, lineAt, pushLine, readIndented } from './site-blocks.js';

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const EMBEDS_LINE = /^[\ufffc\ufffd \t]+$/;
const STARTS_BLOCK = /^(?:```|~~~|:::|>|(?:[-+*]|1[.)]|#{1,6})[ \t]|[\ufffc\ufffd \t]+$)/;
const UNDERLINE = /^(?:=+|-+)[ \t]*$/;

/** In MDX, indentation never makes code, and a line of tags and expressions is a block. */
export function mdxBlock(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const text = lineAt(state, line);
  const fence = FENCE.exec(text)?.[0];
  if (silent) return fence !== undefined || EMBEDS_LINE.test(text);
  if (fence) state.line = fenceEnd(state, fence, line, end);
  else if (EMBEDS_LINE.test(text)) pushLine(state, 'embeds', line, text.trimEnd());
  else if (indentOf(state, line) >= 4) readIndented(state, line, end, state.sCount[line] ?? 0);
  else return false;
  return true;
}

function fenceEnd(state: StateBlock, fence: string, line: number, end: number): number {
  for (let next = line + 1; next < end; next++) {
    const text = lineAt(state, next).trimEnd();
    if (text.startsWith(fence) && /^(?:`+|~+)$/.test(text)) return next + 1;
  }
  return end;
}

/** Ends a paragraph at a deeply indented block, which CommonMark would take for more of its text. */
export function mdxParagraph(state: StateBlock, line: number, end: number): boolean {
  const enders = state.md.block.ruler.getRules('paragraph');
  for (let next = line + 1; next < end && !state.isEmpty(next); next++) {
    const text = lineAt(state, next);
    if (indentOf(state, next) < 4) {
      if (UNDERLINE.test(text) || enders.some((rule) => rule(state, next, end, true))) break;
    } else if (STARTS_BLOCK.test(text)) {
      state.md.block.tokenize(state, line, next);
      return true;
    }
  }
  return false;
}
