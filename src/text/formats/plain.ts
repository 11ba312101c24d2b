import type { NewlineMode } from '../document.js';
import type { Passage, Span, Token } from '../passage.js';

const LINE = /[^\n\r\v\f\u0085\u2028\u2029]+/g;
const LIST_ITEM = /^(?:[-*+•‣◦]|\d{1,3}[.)])\s/;

export function* plainPassages(document: string, newlines: NewlineMode): Generator<Passage> {
  let tokens: Token[] = [];
  for (const { 0: line, index } of document.matchAll(LINE)) {
    if (line.trim() === '') continue;
    const span =
      newlines === 'join' ? trimmed(line, index) : { start: index, end: index + line.length };
    const last = tokens.at(-1);
    if (last && newlines === 'join' && continues(document, last, span)) {
      tokens.push({ kind: 'wrap', start: last.end, end: span.start });
    } else if (last) {
      yield { place: 'text', tokens };
      tokens = [];
    }
    tokens.push({ kind: 'text', ...span });
  }
  if (tokens.length > 0) yield { place: 'text', tokens };
}

/** The span of a line that starts at `offset`, without the white space around it. */
export function trimmed(line: string, offset: number): Span {
  const start = offset + line.length - line.trimStart().length;
  return { start, end: start + line.trim().length };
}

function continues(document: string, previous: Span, line: Span): boolean {
  const between = document.slice(previous.end, line.start).replace(/[ \t]+/g, '');
  return (
    /^(?:\r\n?|[\n\u0085\u2028])$/.test(between) &&
    !LIST_ITEM.test(document.slice(line.start, line.end))
  );
}
