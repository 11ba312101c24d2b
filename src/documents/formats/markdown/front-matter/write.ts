import type { EscapeContext } from '../../../layout.js';
import type { Piece } from '../../format.js';

/** `flow` is plain text inside YAML's brackets, and `literal` is TOML's string without escapes. */
export type ValueStyle = 'plain' | 'flow' | 'single' | 'double' | 'literal' | 'block';

const UNPRINTABLE = /[\p{Cc}\ufeff\ufffe\uffff]/gu;
/** YAML would read these as something other than a string. */
const NEEDS_QUOTES = /^[^\p{L}(¿¡«“„]|:(?:\s|$)|\s#|^(?:y|n|yes|no|on|off|true|false|null)$/iu;

const ESCAPES = new Map<EscapeContext | undefined, (text: string) => string>([
  [contextOf('plain'), (text) => text],
  [contextOf('flow'), (text) => text],
  [contextOf('block'), (text) => text],
  [contextOf('single'), (text) => text.replaceAll("'", "''")],
  // At the start of a line, `+++` would end TOML front matter.
  [contextOf('double'), (text) => escapeQuoted(text).replace(/^\+(?=\+\+)/, '\\u002b')],
  [contextOf('literal'), (text) => text.replaceAll("'", '’').replace(/^(?=\+\+\+)/, '\u200b')],
]);

export function contextOf(style: ValueStyle): EscapeContext {
  return `front-matter-${style}`;
}

/** Writes the results in front matter, which then count as original text. */
export function writeFrontMatter(pieces: Piece[]): Piece[] {
  const written: Piece[] = [];
  let valueStart = 0;
  for (const piece of pieces) {
    const escape = piece.kind === 'result' ? ESCAPES.get(piece.context) : undefined;
    if (escape) {
      written.push({ ...piece, kind: 'raw', text: escape(piece.text.replace(UNPRINTABLE, '')) });
    } else if (piece.delimiter?.role !== 'value') written.push(piece);
    else if (piece.delimiter.opens) valueStart = written.length;
    else written.push({ kind: 'raw', text: plainValue(written.splice(valueStart)) });
  }
  return written;
}

function plainValue(pieces: Piece[]): string {
  const text = pieces.map((piece) => piece.text).join('');
  const context = pieces.find((piece) => piece.context)?.context;
  if (context === undefined) return text;
  const endsItem = context === contextOf('flow') && /[,[\]{}]/.test(text);
  return text === '' || endsItem || NEEDS_QUOTES.test(text) ? `"${escapeQuoted(text)}"` : text;
}

function escapeQuoted(text: string): string {
  return text.replace(/["\\]/g, '\\$&');
}
