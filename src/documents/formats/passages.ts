import type { NewlineMode } from '../document.js';
import type { Format } from './index.js';
import type { Passage } from '../passage.js';
import { htmlPassages } from './html.js';
import { markdownPassages } from './markdown.js';
import { plainPassages } from './plain.js';
import { subtitlePassages } from './subtitles.js';

/** The prose of a document, in order. */
export function passagesOf(
  document: string,
  format: Format,
  newlines: NewlineMode,
): Iterable<Passage> {
  if (format === 'text') return plainPassages(document, newlines);
  if (format === 'html') return htmlPassages(document);
  if (format === 'markdown') return markdownPassages(document);
  return subtitlePassages(document, format);
}
