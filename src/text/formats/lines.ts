import type { Span } from '../passage.js';

export interface Line {
  /** Without its line end. */
  text: string;
  start: number;
}

export function linesOf(document: string): Line[] {
  let start = 0;
  return document.split(/\r\n?|\n/).map((text) => {
    const line = { text, start };
    start += text.length + (document.startsWith('\r\n', start + text.length) ? 2 : 1);
    return line;
  });
}

/** A line without the white space around it. */
export function trimmed({ text, start }: Line): Span {
  start += text.length - text.trimStart().length;
  return { start, end: start + text.trim().length };
}
