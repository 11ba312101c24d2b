import { escapeText } from '../../syntax/xml/escape.js';
import type { XmlElement } from '../../syntax/xml/nodes.js';
import { decodeReferences, REFERENCE } from '../../syntax/xml/references.js';
import { ESCAPED, MARKUP, TAG } from './values.js';

const DTD_ENTITY = String.raw`&(?!#|(?:amp|lt|gt|quot|apos);)[^;]+;`;
const PIECE = new RegExp(
  String.raw`(${TAG}|${DTD_ENTITY})|<!\[CDATA\[([^]*?)\]\]>|(?:[^<&]+|${REFERENCE})`,
  'g',
);
const ANDROID_SYNTAX = /\\u[\da-fA-F]{4}|\\[^]?|"|[ \t\r\n]+/g;
const UNESCAPED: Record<string, string> = { n: '\n', t: '\t' };

/** Marks white space that is not quoted. XML cannot hold this character. */
const LOOSE_SPACE = '\uffff';

/** A string as the app gets it. With the quoting `MARKUP`, its tags and references are still written. */
export function readValue(xml: string, element: XmlElement): { text: string; quoting: string } {
  const pieces: (string | { markup: string })[] = [];
  let quoting = 'text';
  const content = xml.slice(element.content.start, element.content.end);
  for (const [written, markup, cdata] of content.matchAll(PIECE)) {
    if (cdata !== undefined) quoting = 'cdata';
    const before = typeof pieces.at(-1) === 'string' && !markup ? (pieces.pop() as string) : '';
    pieces.push(markup ? { markup } : before + (cdata ?? decodeReferences(written)));
  }
  if (pieces.some((piece) => typeof piece !== 'string')) quoting = MARKUP;

  let isQuoted = false;
  const unescape = (found: string): string => {
    if (found.startsWith('\\u') && found.length > 2)
      return String.fromCharCode(parseInt(found.slice(2), 16));
    if (found.startsWith('\\')) return UNESCAPED[found.slice(1)] ?? found.slice(1);
    if (found !== '"') return isQuoted ? found.replaceAll('\r\n', '\n') : LOOSE_SPACE;
    isQuoted = !isQuoted;
    return '';
  };
  const text = pieces.map((piece) => {
    if (typeof piece !== 'string') return piece.markup;
    const plain = piece.replace(ANDROID_SYNTAX, unescape);
    return quoting === MARKUP ? besideMarkup(plain) : plain;
  });
  const trimmed = text.join('').replace(/^\uffff|\uffff$/g, '');
  return { text: trimmed.replaceAll(LOOSE_SPACE, ' '), quoting };
}

/** A line end stays written out, so that a pair of tags around it lies in one passage. */
function besideMarkup(text: string): string {
  return text.replace(/[&<>\\\n\t]/g, (character) =>
    character === '\\' ? '&#92;&#92;' : (ESCAPED[character] ?? escapeText(character)),
  );
}
