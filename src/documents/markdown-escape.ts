export interface Surroundings {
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

/** Escapes what could be markup here, and no more, so that the result stays readable. */
export function escapeMarkdown(text: string, { before, after, startsLine }: Surroundings): string {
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
