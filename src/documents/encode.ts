import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { Format, formatNamed } from './formats/index.js';

const XML_DECLARATION = /^(<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i;

/** A result is UTF-8. It gets a BOM if its input had one, or to override a page's own charset. */
export function needsBom(input: Buffer, format: Format): boolean {
  const head = input.toString('latin1', 0, 8192);
  // The other formats have their declaration rewritten.
  const declared = format === 'html' && formatNamed(format).declaredCharset?.(head);
  return Boolean(getBOMEncoding(input) ?? declared);
}

/** The start of a result, as it goes into a file. An XML parser would believe the old declaration. */
export function startOfFile(text: string, format: string, bom: boolean): string {
  const start = format === 'text' ? text : text.replace(XML_DECLARATION, '$1UTF-8');
  return bom ? `\ufeff${start}` : start;
}
