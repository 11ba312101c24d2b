import type { Token as Parsed } from 'markdown-it';
import type { Passage } from '../../passage.js';
import { HtmlReader } from '../html/reader.js';
import { type Line, linesOf, trimmed } from '../lines.js';
import { InlineReader } from './inline.js';
import { newTrace, parser } from './parser.js';
import type { Fragment } from '../references.js';

const FRONT_MATTER =
  /^(?:---[ \t]*(?=\s+(?:#|[^\n\r:]{1,80}:\s))[\n\r][^]*?[\n\r](?:---|\.\.\.)|\+\+\+[ \t]*[\n\r][^]*?[\n\r]\+\+\+)(?=[ \t]*(?:[\n\r]|$))/;
const CELL = /(?:[^|\\]+|\\\|?)+/g;

export function* markdownPassages(document: string): Generator<Passage> {
  const skipped = preambleLength(document);
  const text = document.replaceAll('\0', '\ufffd');
  const body = text.slice(skipped);
  const lines = [...linesOf(text, skipped)];
  const trace = newTrace(body);
  const reader = new HtmlReader();
  const readInline = (fragment: Fragment): void => {
    const parsed: Parsed[] = [];
    parser.inline.parse(fragment.text, parser, trace, parsed);
    new InlineReader(fragment, reader, trace).read(parsed);
  };

  let previous: Parsed | undefined;
  for (const token of parser.parse(body, trace)) {
    const [first = 0, last = 0] = token.map ?? [];
    const line = lines[first];
    if (!line || !token.map) continue;
    if (token.type === 'tr_open') cellsOf(line, trace.columns.get(first)).forEach(readInline);
    else if (token.type === 'html_block') {
      readHtmlBlock(reader, fromLines(token.content.trimEnd(), lines.slice(first, last)));
    } else if (token.type === 'inline') {
      const isAtx = previous?.markup.startsWith('#');
      const content = token.content;
      readInline(isAtx ? fromHeading(content, line) : fromLines(content, lines.slice(first, last)));
    }
    previous = token;
    yield* reader.takeFinished();
  }
  yield* reader.finish();
}

/** A byte order mark and front matter. */
function preambleLength(document: string): number {
  const bom = document.startsWith('\ufeff') ? 1 : 0;
  return bom + (FRONT_MATTER.exec(document.slice(bom))?.[0].length ?? 0);
}

function readHtmlBlock(reader: HtmlReader, { text, at }: Fragment): void {
  // A tag alone on the first line is what makes the block HTML, so it must stay there.
  const cut = /^\s*<[^\n<>]*>(?=[ \t]*\n)/.exec(text)?.[0].length ?? 0;
  const isAlone = cut > 0 && !/^\s*<(?:script|style|textarea)/i.test(text);
  const rest = isAlone ? cut : 0;
  reader.read({ text: text.slice(0, rest), at }, 'html');
  reader.endPassage();
  reader.read({ text: text.slice(rest), at: (position) => at(rest + position) }, 'html');
  reader.endPassage();
}

/** The parser takes markers and indentation off the starts of lines, so they align at their ends. */
function fromLines(text: string, lines: Line[]): Fragment {
  const offsets: number[] = [];
  for (const [index, content] of text.split('\n').entries()) {
    const { start, text: written } = lines[index] ?? { start: 0, text: '' };
    const length = (line: string): number => (content.trim() ? line.trimEnd() : line).length;
    const shift = length(written) - length(content);
    for (let at = 0; at <= content.length; at++) offsets.push(start + Math.max(0, shift + at));
  }
  return { text, at: (position) => offsets[position] ?? 0 };
}

function fromHeading(text: string, line: Line): Fragment {
  const markerEnd = /^[^#]*#+/.exec(line.text)?.[0].length;
  return startingAt(text, line.start + line.text.indexOf(text, markerEnd));
}

/** Only a table's first row can have list markers before it, and that row's column is traced. */
function cellsOf(row: Line, column = row.text.search(/[^\s>]/)): Fragment[] {
  return Array.from(row.text.slice(column).matchAll(CELL), ({ 0: text, index }) =>
    startingAt(text.trim(), trimmed({ text, start: row.start + column + index }).start),
  );
}

function startingAt(text: string, start: number): Fragment {
  return { text, at: (position) => start + position };
}
