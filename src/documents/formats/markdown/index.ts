import type { DocumentFormat, Piece } from '../format.js';
import { repairDelimiters } from './delimiters.js';
import { writeFrontMatterValue } from './front-matter/write.js';
import { type Dialect, writeMarkdown } from './write.js';

export const markdown = {
  name: 'markdown',
  mediaType: 'text/markdown',
  extensions: ['.md', '.markdown'],
  loadReader: async () => (await import('./reader.js')).markdownReader('markdown'),
  // In a layout without a revision, template tags were sent as prose and must come back unescaped.
  write: (pieces, revision) => write(pieces, revision ? 'site' : 'commonmark'),
  revision: 1,
  writeValue: writeFrontMatterValue,
  autolinkContext: 'markdown',
} as const satisfies DocumentFormat;

export const mdx = {
  name: 'mdx',
  mediaType: 'text/mdx',
  extensions: ['.mdx'],
  loadReader: async () => (await import('./reader.js')).markdownReader('mdx'),
  write: (pieces) => write(pieces, 'mdx'),
  writeValue: writeFrontMatterValue,
  autolinkContext: 'markdown',
  hasLongPreamble: true,
} as const satisfies DocumentFormat;

function write(pieces: Piece[], dialect: Dialect): string {
  return writeMarkdown(repairDelimiters(pieces), dialect);
}
