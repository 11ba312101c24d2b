import type { StateBlock } from 'markdown-it';

/** The last group of each is the line's prose. It may be missing. */
const ADMONITION =
  /^(?:(?:!!!|\?\?\?\+?) ?[\w-]+(?: +[\w-]+){0,8}|===[!+]{0,2}(?= +"))(?: +"(.*)")?$/d;
const ONE_LINERS = [
  // Containers and directives: `:::tip[Title]{icon=a}`, then `::: tip Title {open}` and `:::`.
  /^:{2,}[\w-]+\[(.*)\](?:\{[^{}]*\}|[\ufffc\ufffd]+)?$/d,
  /^:{3,}[ \t]*[\w-]+[ \t]+(?![ \t{])(.*?)(?: \{[^{}]*\})?$/d,
  /^:{3}|^::[\w-]+(?:\{.*\}|\ufffd+)?$/d,
  // The blocks of PyMdown, and the definition of an abbreviation.
  /^\/{3,}(?: *[\w-]+(?: *\| *(.*))?)?$/d,
  /^\*\[[^\]]{1,100}\]:[ \t]*(.*)$/d,
  // Includes, and the place of a table of contents.
  /^(?:<<< ?[@./\w]|-+8<-+ |\{!.*!\}$|\[(?:TOC|toc)\]$)/d,
];
const SNIPPET_FENCE = /^-+8<-+$/;
const DEFINITION = /^:[ \t]{1,4}(?=\S)/;
const FOOTNOTE = /^\[\^[^\s\]]{1,64}\]:[ \t]*(?=\S)/;
const TAG_LINE = /^[\ufffc \t]+$/;
const MARKDOWN_ELEMENT = /^<[a-z][^<>]{0,500}?\smarkdown(?![\w-])[^<>]{0,500}>$/;

/** Where the prose of a `title` token is, counted from the end of its line. */
export interface TitleMeta {
  fromEnd: number;
}

/** A line without its markers and indentation. */
export function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
}

export function indentOf(state: StateBlock, line: number): number {
  return (state.sCount[line] ?? 0) - state.blkIndent;
}

/** Reads the blocks from `line` on that are indented to at least `column`. */
export function readIndented(state: StateBlock, line: number, end: number, column: number): void {
  const outer = state.blkIndent;
  state.blkIndent = column;
  state.level++;
  state.md.block.tokenize(state, line, end);
  state.level--;
  state.blkIndent = outer;
}

export function pushLine(state: StateBlock, type: string, line: number, content: string): void {
  Object.assign(state.push(type, '', 0), { content, map: [line, line + 1] });
  state.line = line + 1;
}

/** The blocks that documentation sites add to Markdown. */
export function siteBlock(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const text = lineAt(state, line).trimEnd();
  if (!/^[-!?=:/*<{[\ufffc]/.test(text)) return false;
  const isTags = TAG_LINE.test(text);
  if (!isTags && indentOf(state, line) >= 4) return false;
  if (isTags || MARKDOWN_ELEMENT.test(text)) {
    if (!silent) pushLine(state, isTags ? 'embeds' : 'html_block', line, text);
    return true;
  }
  return (
    titledBlock(state, text, line, end, silent) ||
    definition(state, text, line, end, silent) ||
    snippets(state, text, line, end, silent)
  );
}

function titledBlock(
  state: StateBlock,
  text: string,
  line: number,
  end: number,
  silent: boolean,
): boolean {
  const pattern = [ADMONITION, ...ONE_LINERS].find((one) => one.test(text));
  if (!pattern || silent) return pattern !== undefined;
  const [start = 0, stop = 0] = pattern.exec(text)?.indices?.[1] ?? [];
  const meta: TitleMeta = { fromEnd: lineAt(state, line).length - start };
  pushLine(state, 'title', line, text.slice(start, stop));
  Object.assign(state.tokens.at(-1) ?? {}, { meta });
  if (pattern === ADMONITION) readIndented(state, line + 1, end, (state.sCount[line] ?? 0) + 4);
  return true;
}

/** A definition or a footnote holds blocks, as a list item does. */
function definition(
  state: StateBlock,
  text: string,
  line: number,
  end: number,
  silent: boolean,
): boolean {
  const marker = (DEFINITION.exec(text) ?? FOOTNOTE.exec(text))?.[0];
  if (!marker || silent) return marker !== undefined;
  const { bMarks, tShift, sCount } = state;
  const [start = 0, shift = 0, column = 0] = [bMarks[line], tShift[line], sCount[line]];
  const inner = column + (marker.includes('\t') ? 4 : Math.min(marker.length, 4));
  [bMarks[line], tShift[line], sCount[line]] = [start + shift + marker.length, 0, inner];
  readIndented(state, line, end, inner);
  [bMarks[line], tShift[line], sCount[line]] = [start, shift, column];
  return true;
}

/** A list of files to include, between two `--8<--` lines. */
function snippets(
  state: StateBlock,
  text: string,
  line: number,
  end: number,
  silent: boolean,
): boolean {
  if (!SNIPPET_FENCE.test(text)) return false;
  if (silent) return true;
  let last = line + 1;
  while (last < end && !SNIPPET_FENCE.test(lineAt(state, last).trimEnd())) last++;
  state.line = last < end ? last + 1 : line + 1;
  return true;
}
