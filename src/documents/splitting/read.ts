import { type NewlineMode, type ReadOptions, unreadable } from '../document.js';
import type { Reader } from '../formats/format.js';
import { type Format, formatNamed, FORMATS } from '../formats/index.js';
import type { Passage, Rewrite } from '../passage.js';

// Importing this file loads every format's parser.
const readers = new Map<Format, Reader>();
for (const name of FORMATS) {
  const format = formatNamed(name);
  if (!format.binary) readers.set(name, await format.loadReader());
}

export function passagesOf(
  text: string,
  format: Format,
  newlines: NewlineMode,
  options: ReadOptions = {},
): Iterable<Passage | Rewrite> {
  const read = readers.get(format);
  if (!read) {
    throw unreadable(
      `The format ${format} is a kind of file, not of text. Send the file itself as the body.`,
    );
  }
  return read(text, newlines === 'auto' && format !== 'text' ? 'split' : newlines, options);
}
