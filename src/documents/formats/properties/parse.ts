import type { Span } from '../../passage.js';
import { joinNotes } from '../../syntax/messages/notes.js';
import { malformed } from '../shared/catalogue/edits.js';
import { linesOf } from '../shared/lines.js';
import { unescape } from './values.js';

export interface Property extends Span {
  key: string;
  keyEnd: number;
  /** Where its value starts. It ends with the property. */
  valueStart: number;
  text: string;
  note?: string;
}

const KEY_SYNTAX = /\\(?:(?:\r\n?|\n)[ \t\f]*|[^])|[=: \t\f]/g;
const BLANKS = String.raw`(?:[ \t\f]|\\(?:\r\n?|\n)){0,1000}`;
const SEPARATOR = new RegExp(`^${BLANKS}[=:]?${BLANKS}`);
const ESCAPE = /\\(?:(u(?![\da-fA-F]{4}))|[^])/g;

/** Reads a file as `java.util.Properties` does. */
export function parseProperties(document: string): Property[] {
  const properties: Property[] = [];
  let comment: string | undefined;
  let start: number | undefined;
  for (const line of linesOf(document, Number(document.startsWith('\ufeff')))) {
    const first = line.text.search(/[^ \t\f]/);
    if (start === undefined && (first < 0 || '#!'.includes(line.text.charAt(first)))) {
      comment = first < 0 ? undefined : joinNotes(comment, line.text.slice(first + 1));
      continue;
    }
    start ??= line.start + first;
    const end = line.start + line.text.length;
    if (isContinued(line.text) && end < document.length) continue;
    properties.push({ ...propertyAt(document, start, end), note: comment });
    start = comment = undefined;
  }
  return properties;
}

export function isContinued(line: string): boolean {
  let at = line.length;
  while (line[at - 1] === '\\') at--;
  return (line.length - at) % 2 === 1;
}

function propertyAt(document: string, start: number, end: number): Property {
  const written = document.slice(start, end);
  for (const { 1: badEscape, index } of written.matchAll(ESCAPE)) {
    const cause = '\\u lacks its four digits. Write a backslash as \\\\';
    if (badEscape) throw malformed('.properties file', document, start + index, cause);
  }
  let keyEnd = written.length;
  for (const { 0: found, index } of written.matchAll(KEY_SYNTAX)) {
    if (found.startsWith('\\')) continue;
    keyEnd = index;
    break;
  }
  const valueStart = start + keyEnd + (SEPARATOR.exec(written.slice(keyEnd))?.[0].length ?? 0);
  const key = unescape(written.slice(0, keyEnd));
  return {
    start,
    end,
    key,
    keyEnd: start + keyEnd,
    valueStart,
    text: unescape(document.slice(valueStart, end)),
  };
}
