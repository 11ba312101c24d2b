import type { Place } from './layout.js';
import { settleDelimiters } from './markdown-delimiters.js';
import { escapeMarkdown } from './markdown-escape.js';
import type { Piece } from './piece.js';

const reference = (character: string): string =>
  ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' })[character] ??
  `&#${character.charCodeAt(0)};`;

const ESCAPES: Record<Exclude<Place, 'markdown'>, (text: string) => string> = {
  text: (text) => text,
  html: (text) => text.replace(/[&<>]/g, reference),
  vtt: (text) => text.replace(/[&<>]|\{(?=\\|[A-Za-z]:)/g, reference),
  // All but the first five matter where the tag is inside Markdown.
  attribute: (text) => text.replace(/[&<>"'|`]|^[-+*=#~_:]|(?<=^\d+)[.)](?= |$)/g, reference),
  'bare-attribute': (text) => text.replace(/[&<>"'|`=\s]/g, reference),
  // SubRip has no escapes, so what a player would take for markup becomes a look-alike.
  srt: (text) =>
    text
      .replace(/(?<![-–—])[-–—]+ ?(?:>|&gt;)/g, '→')
      .replace(/<(?![ =]|\d+(?![\d:.>]))/g, '‹')
      .replace(/\{(?=\\|[A-Za-z]:)/g, '｛'),
};

/** Joins the pieces of a document, with what engines wrote escaped for its place. */
export function write(pieces: Piece[]): string {
  const settled = settleDelimiters(mergeResults(pieces));
  let startsLine = true;
  return settled
    .map(({ kind, text, place = 'text' }, index) => {
      if (kind === 'result' && place === 'markdown') {
        const before = settled[index - 1]?.text ?? '';
        text = escapeMarkdown(text, { before, after: settled[index + 1]?.text ?? '', startsLine });
      } else if (kind === 'result' && place !== 'markdown') text = ESCAPES[place](text);
      startsLine = isOnlyMarkers(text, startsLine);
      return text;
    })
    .join('');
}

/** Two results side by side could spell markup that neither does alone. */
function mergeResults(pieces: Piece[]): Piece[] {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (last?.kind === 'result' && piece.kind === 'result') last.text += piece.text;
    else merged.push({ ...piece });
  }
  return merged;
}

/** Whether the line holds nothing but quote and list markers once `text` is added to it. */
function isOnlyMarkers(text: string, wasOnlyMarkers: boolean): boolean {
  for (let at = text.length - 1; at >= 0; at--) {
    if (/[\n\r]/.test(text.charAt(at))) return true;
    if (!/[\s>\-+*\d.)]/.test(text.charAt(at))) return false;
  }
  return wasOnlyMarkers;
}
