import { CODE_ELEMENT } from '../messages/tags.js';
import type { Token } from '../../passage.js';
import type { XmlText } from './nodes.js';
import { decodeReferences, REFERENCE } from './references.js';

const LINE_END = String.raw`(?<![ \t])[ \t]*[\r\n][ \t\r\n]*`;
const COMMENT = '<!--(?:(?!<!--)[^])*?-->';
const CODE = String.raw`<(${CODE_ELEMENT})[\s>](?:(?!<\1[\s>])[^])*?</\1>`;
const PROTECTED = String.raw`<(\w{1,20})\s[^<>]{0,200}?(?:translate=["']?no\b|\bnotranslate\b)(?:(?!<\2[\s>])[^]){0,2000}?</\2>`;
const SPECIAL = {
  text: new RegExp(`${REFERENCE}|${LINE_END}`, 'g'),
  // CDATA often holds HTML, whose comments, code, tags and references are no prose.
  cdata: new RegExp(
    String.raw`${COMMENT}|${CODE}|${PROTECTED}|</?[A-Za-z][^<>]*>|&#?\w{1,40};|${LINE_END}`,
    'g',
  ),
};

/** Text with its references decoded. A line end is a `wrap`, and a DTD's entity an `object`. */
export function* textTokens(xml: string, { kind, start, end }: XmlText): Generator<Token> {
  let done = start;
  for (const { 0: found, index } of xml.slice(start, end).matchAll(SPECIAL[kind])) {
    const span = { start: start + index, end: start + index + found.length };
    if (span.start > done) yield { kind: 'text', start: done, end: span.start };
    done = span.end;
    const value = kind === 'text' ? decodeReferences(found) : found;
    if (found.trim() === '') yield { kind: 'wrap', ...span };
    else if (value === found) yield { kind: 'object', ...span };
    else if (/[\t\n\r]/.test(value)) yield { kind: 'invisible', ...span };
    else yield { kind: 'text', ...span, value };
  }
  if (end > done) yield { kind: 'text', start: done, end };
}
