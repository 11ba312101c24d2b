import type { Piece } from '../format.js';
import { escapeHtml } from '../html/index.js';

interface Surroundings {
  before: string;
  after: string;
  /** Nothing but quote and list markers comes before it on its line. */
  startsLine: boolean;
}

const INLINE = new RegExp(
  [
    /[\\`*[\]<|~]/,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /&(?=#?\w*(?:;|$))/,
    // The closing marks of a heading, its id, mathematics, and the start of a bare link.
    /(?<=^|\s)#(?=#*\s*$)|\{(?=#)|\$(?![\s\d])|:(?=\/\/)|(?<=www)\./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

export function writeMarkdown(pieces: Piece[]): string {
  let startsLine = true;
  return pieces
    .map(({ kind, text, context }, at) => {
      if (kind === 'result' && context === 'markdown') {
        const before = pieces[at - 1]?.text ?? '';
        text = escapeMarkdown(text, { before, after: pieces[at + 1]?.text ?? '', startsLine });
      } else if (kind === 'result') text = escapeHtml(text, context);
      startsLine = isOnlyMarkers(text, startsLine);
      return text;
    })
    .join('');
}

/** Whether the line holds nothing but quote and list markers once `text` is added to it. */
function isOnlyMarkers(text: string, wasOnlyMarkers: boolean): boolean {
  for (let at = text.length - 1; at >= 0; at--) {
    if (/[\n\r]/.test(text.charAt(at))) return true;
    if (!/[\s>\-+*\d.)]/.test(text.charAt(at))) return false;
  }
  return wasOnlyMarkers;
}

/** Escapes what could be markup here, and no more, so that the result stays readable. */
function escapeMarkdown(text: string, { before, after, startsLine }: Surroundings): string {
  // Two code spans that touch would read as one.
  if (text === '') return before.endsWith('`') && after.startsWith('`') ? ' ' : '';
  let escaped = text.replace(INLINE, '\\$&');
  if (startsLine)
    escaped = escaped.replace(/^(\s*)([-+=#>:])|^(\s*\d+)([.)])(?=\s|$)/, '$1$3\\$2$4');
  if (before.endsWith(']')) escaped = escaped.replace(/^[(:]/, '\\$&');
  if (after.startsWith('[')) escaped = escaped.replace(/!$/, '\\!');
  // A table's parser takes even an escaped backslash for the escape of the bar after it.
  return after.startsWith('|') ? escaped.replace(/\\\\$/, '&#92;') : escaped;
}
