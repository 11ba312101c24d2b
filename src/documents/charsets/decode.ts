// Node 20's own decoder reads windows-1252 as Latin-1, which loses “, ’ and €.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';
import { isAscii, isUtf8 } from 'node:buffer';
import { type CharsetHints, charsetsOf, DECODER_NAMES, RARE } from './charsets.js';
import { DocumentError, unreadable } from '../document.js';
import { type Format, formatNamed } from '../formats/index.js';

const ADVICE =
  'Save it as UTF-8, or name its charset: "; charset=windows-1252" in Content-Type, or --charset.';
const BINARY =
  'The file is binary, not text. Export it as text, HTML, Markdown or subtitles, in UTF-8.';
const HEAD_BYTES = 8192;

/** Confidences that are closer than this are a tie. */
const TIE = 0.0003;
/** Most legacy files are in this one, and on a few words the detector often ranks another above it. */
const COMMONEST = { name: 'Windows-1252', tie: 0.025 };

/** Reads a file that was sent as a body. Line ends are kept, and a byte order mark is dropped. */
export function decode(bytes: Uint8Array, format: Format, hints: CharsetHints = {}): string {
  const text = decodeStrictly(bytes, charsetFor(bytes, format, hints));
  if (!text.includes('\0')) return text;
  const where = lineOf('\0', text);
  throw unreadable(
    `${where} of the file has a NUL character, as binary files and UTF-16 do. ` +
      'Remove it, or name the charset in Content-Type, as in "; charset=utf-16le".',
    where,
  );
}

export function charsetFor(bytes: Uint8Array, format: Format, hints: CharsetHints): string {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1');
  if (/^(?:\xff\xfe\0\0|\0\0\xfe\xff)/.test(head)) {
    throw unreadable('The file is in UTF-32, which is not supported. Save it as UTF-8.');
  }
  if (/^(?:%PDF-\d|PK\cC\cD|\{\\rtf1)/.test(head)) throw unreadable(BINARY);
  return (
    getBOMEncoding(bytes) ??
    (hints.charset ? knownCharset(hints.charset) : charsetOf(bytes, head, format, hints))
  );
}

/** Whether it is a legacy charset that text in the language is often saved in. */
export function isUsualFor(label: string, language: string): boolean {
  const charset = knownCharset(label);
  const usual = charsetsOf([language]).map((name) => DECODER_NAMES[name.toUpperCase()] ?? name);
  return !charset.startsWith('utf') && usual.some((name) => normalizeEncoding(name) === charset);
}

function knownCharset(label: string): string {
  const charset = normalizeEncoding(label);
  if (charset && charset !== 'replacement') return charset;
  throw new DocumentError(
    'unsupported_media_type',
    'The charset in Content-Type is unknown. Use a name such as utf-8, utf-16 or windows-1252.',
  );
}

function charsetOf(
  bytes: Uint8Array,
  head: string,
  format: Format,
  { languages = [] }: CharsetHints,
): string {
  const declared = normalizeEncoding(formatNamed(format).declaredCharset?.(head) ?? '');
  // Editors that convert a page leave its meta tag behind, and nothing is valid UTF-8 by chance.
  if (isUtf8(bytes) && !isAscii(bytes)) return 'utf-8';
  if (declared && declared !== 'replacement') return declared;
  if (isAscii(bytes) || isDamagedUtf8(bytes)) return 'utf-8';
  return detectCharset(bytes, languages);
}

function detectCharset(bytes: Uint8Array, languages: string[]): string {
  const charsets = charsetsOf(languages);
  const all = chardet.detectAll(bytes, {
    includeEncodings: charsets,
    // It prints a warning unless this is among them. As UTF-8, the file is refused.
    noMatchEncoding: charsets.includes('cp1252') ? 'cp1252' : 'utf-8',
    maxBytes: bytes.length,
    ignoreThreshold: true,
  });
  const common = all.find(({ encoding }) => !RARE.includes(encoding ?? ''));
  const [best, ...rivals] = all
    .filter(
      ({ encoding, confidence }) =>
        !RARE.includes(encoding ?? '') || confidence > (common?.confidence ?? 0) + TIE,
    )
    .flatMap(({ encoding, confidence }) =>
      encoding ? { name: DECODER_NAMES[encoding] ?? encoding, confidence } : [],
    );
  if (best === undefined) {
    throw unreadable(bytes.includes(0) ? BINARY : `The file's charset is unknown. ${ADVICE}`);
  }
  if (!normalizeEncoding(best.name)) {
    throw unreadable(`The file seems to be in ${best.name}, which is not supported. ${ADVICE}`);
  }
  const read = (name: string): string | null =>
    normalizeEncoding(name) && new TextDecoder(name).decode(bytes);
  // The file is not valid in UTF-8, so that is no rival.
  const rival = rivals
    .filter(({ name }) => name !== 'utf-8')
    .find(
      ({ name, confidence }) =>
        confidence > best.confidence - (name === COMMONEST.name ? COMMONEST.tie : TIE) &&
        read(name) !== read(best.name),
    );
  if (rival) throw unreadable(`The file could be in ${best.name} or ${rival.name}. ${ADVICE}`);
  return best.name;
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
    const where = lineOf('\ufffd', lenient);
    throw unreadable(
      `${where} of the file is not valid ${charset.toUpperCase()}. ${ADVICE}`,
      where,
    );
  }
}

function lineOf(character: string, text: string): string {
  return `Line ${text.slice(0, text.indexOf(character)).split(/\r\n?|\n/).length}`;
}
