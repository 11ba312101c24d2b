// Node 20's own decoder reads windows-1252 as Latin-1, which loses “, ’ and €.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';
import { isAscii, isUtf8 } from 'node:buffer';
import { DocumentError } from './document.js';
import { type Format, formatNamed } from './formats/index.js';

const ADVICE =
  'Save it as UTF-8, or name its charset in Content-Type, as in "; charset=windows-1252".';
const BINARY =
  'The file is binary, not text. Export it as text, HTML, Markdown or subtitles, in UTF-8.';
const HEAD_BYTES = 8192;

/** What the detector may answer. Rarer charsets would win on short files in the common ones. */
const DETECTABLE = `cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949
  big5 euc-jp gb18030 iso-8859-2 koi8-r koi8-u utf-8 utf-16-be utf-16-le`.split(/\s+/);
/** The decoder's names for those that it does not know by the detector's. */
const LABELS: Record<string, string> = {
  CP874: 'windows-874',
  CP932: 'shift_jis',
  CP949: 'euc-kr',
  'utf-16-be': 'utf-16be',
  'utf-16-le': 'utf-16le',
};

/** Reads a file that was sent as a body. Line ends are kept, and a byte order mark is dropped. */
export function decode(bytes: Uint8Array, format: Format, headerCharset?: string): string {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1');
  if (/^(?:\xff\xfe\0\0|\0\0\xfe\xff)/.test(head)) {
    throw unreadable('The file is in UTF-32, which is not supported. Save it as UTF-8.');
  }
  if (/^(?:%PDF-\d|PK\cC\cD|\{\\rtf1)/.test(head)) throw unreadable(BINARY);
  const charset =
    getBOMEncoding(bytes) ??
    (headerCharset ? knownCharset(headerCharset) : charsetOf(bytes, head, format));
  const text = decodeStrictly(bytes, charset);
  if (!text.includes('\0')) return text;
  throw unreadable(
    `Line ${lineOf('\0', text)} of the file has a NUL character, as binary files and UTF-16 do. ` +
      'Remove it, or name the charset in Content-Type, as in "; charset=utf-16le".',
  );
}

function knownCharset(label: string): string {
  const charset = normalizeEncoding(label);
  if (charset && charset !== 'replacement') return charset;
  throw new DocumentError(
    'unsupported_media_type',
    'The charset in Content-Type is unknown. Use a name such as utf-8, utf-16 or windows-1252.',
  );
}

function charsetOf(bytes: Uint8Array, head: string, format: Format): string {
  const declared = normalizeEncoding(formatNamed(format).declaredCharset?.(head) ?? '');
  // Editors that convert a page leave its meta tag behind, and nothing is valid UTF-8 by chance.
  if (isUtf8(bytes) && !isAscii(bytes)) return 'utf-8';
  if (declared && declared !== 'replacement') return declared;
  if (isAscii(bytes) || isDamagedUtf8(bytes)) return 'utf-8';
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: DETECTABLE,
    maxBytes: bytes.length,
  });
  if (encoding === null) throw unreadable(BINARY);
  return LABELS[encoding] ?? encoding;
}

/** The detector would pick a legacy charset, with no less confidence than when it is right. */
function isDamagedUtf8(bytes: Uint8Array): boolean {
  const beyondAscii = new TextDecoder().decode(bytes).replace(/[\0-\x7f]+/g, '');
  return beyondAscii.replaceAll('\ufffd', '').length > 0.7 * beyondAscii.length;
}

function decodeStrictly(bytes: Uint8Array, charset: string): string {
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder(charset).decode(bytes);
    if (lenient.includes('\0')) throw unreadable(BINARY);
    const line = lineOf('\ufffd', lenient);
    throw unreadable(`Line ${line} of the file is not valid ${charset.toUpperCase()}. ${ADVICE}`);
  }
}

function lineOf(character: string, text: string): number {
  return text.slice(0, text.indexOf(character)).split(/\r\n?|\n/).length;
}

function unreadable(message: string): DocumentError {
  return new DocumentError('unreadable_document', message);
}
