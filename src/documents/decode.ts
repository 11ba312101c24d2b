// Node 20's own decoder reads windows-1252 as Latin-1, which loses “, ’ and €.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { isAscii, isUtf8 } from 'node:buffer';
import { evidentCharset } from './charset.js';
import { DocumentError } from './document.js';
import { type Format, formatNamed } from './formats/index.js';

const CURE =
  'Save it as UTF-8, or name its charset in Content-Type, as in "; charset=windows-1252".';
const HEAD_BYTES = 8192;
const CONTROL = /(?![\t-\r\cZ\x7f-\x9f])\p{Cc}/gu;

/** Reads a file that was sent as a body. Its line ends stay, and its byte order mark goes. */
export function decode(bytes: Uint8Array, format: Format, declaredCharset?: string): string {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1');
  if (/^(?:\xff\xfe\0\0|\0\0\xfe\xff)/.test(head)) {
    throw unreadable('The file is in UTF-32, which is not supported. Save it as UTF-8.');
  }
  if (/^(?:%PDF-\d|PK\cC\cD|\{\\rtf1)/.test(head)) throw binary();
  const charset =
    getBOMEncoding(bytes) ??
    utf16Order(head) ??
    (declaredCharset ? knownCharset(declaredCharset) : undeclaredCharset(bytes, head, format));
  const text = decodeStrictly(bytes, charset);
  if (isBinary(text.slice(0, HEAD_BYTES))) throw binary();
  if (text.includes('\0')) {
    throw unreadable(`Line ${lineOf('\0', text)} of the file has a NUL character. Remove it.`);
  }
  return text;
}

function knownCharset(label: string): string {
  const charset = normalizeEncoding(label);
  if (charset && charset !== 'replacement') return charset;
  throw new DocumentError(
    'unsupported_media_type',
    'The charset in Content-Type is unknown. Use a name such as utf-8, utf-16 or windows-1252.',
  );
}

/** In UTF-16 a space, a line end or an ASCII letter has a zero byte on one side. */
function utf16Order(head: string): string | undefined {
  // A stray NUL in other text is outnumbered by its spaces and line ends.
  const zeros = head.split('\0').length - 1;
  if (zeros < 2 || 2 * zeros < head.split(/[ \n]/).length) return undefined;
  const weight = (low: string, high: string): number =>
    high !== '\0' ? 0 : /[ \n\r]/.test(low) ? 4 : /[!-~]/.test(low) ? 1 : 0;
  let [little, big] = [0, 0];
  for (let at = 0; at < head.length; at += 2) {
    little += weight(head.charAt(at), head.charAt(at + 1));
    big += weight(head.charAt(at + 1), head.charAt(at));
  }
  const needed = Math.max(2 * Math.min(little, big), head.length / 50);
  return little > needed ? 'utf-16le' : big > needed ? 'utf-16be' : undefined;
}

function undeclaredCharset(bytes: Uint8Array, head: string, format: Format): string {
  const meta = normalizeEncoding(formatNamed(format).declaredCharset?.(head) ?? '');
  // Editors that convert a page leave its meta tag behind, and nothing is valid UTF-8 by chance.
  if (isUtf8(bytes)) return meta && isAscii(bytes) ? meta : 'utf-8';
  if (meta) return meta;
  if (isBinary(head)) throw binary();
  if (isMostlyUtf8(bytes)) return 'utf-8';
  const evident = evidentCharset(bytes);
  if (evident) return evident;
  throw unreadable(`The file is not UTF-8, and its charset is not evident. ${CURE}`);
}

/** Such a file is damaged or pasted together, and any other charset would garble it. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes);
  let balance = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit > 0x7f) balance += unit === 0xfffd ? -1 : 1;
  }
  return balance >= 0;
}

function decodeStrictly(bytes: Uint8Array, charset: string): string {
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder(charset).decode(bytes);
    if (isBinary(lenient.slice(0, HEAD_BYTES))) throw binary();
    const line = lineOf('\ufffd', lenient);
    throw unreadable(`Line ${line} of the file is not valid ${charset.toUpperCase()}. ${CURE}`);
  }
}

function lineOf(character: string, text: string): number {
  return text.slice(0, text.indexOf(character)).split(/\r\n?|\n/).length;
}

/** A stray control character happens in text. One in twenty does not. */
function isBinary(head: string): boolean {
  return (head.match(CONTROL)?.length ?? 0) > Math.max(2, head.length / 20);
}

function binary(): DocumentError {
  return unreadable(
    'The file is binary, not text. Export it as text, HTML, Markdown or subtitles, in UTF-8.',
  );
}

function unreadable(message: string): DocumentError {
  return new DocumentError('unreadable_document', message);
}
