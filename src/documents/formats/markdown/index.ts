import type { DocumentFormat } from '../format.js';
import { repairDelimiters } from './delimiters.js';
import { writeMarkdown } from './write.js';

export const markdown = {
  name: 'markdown',
  mediaType: 'text/markdown',
  extensions: ['.md', '.markdown'],
  loadReader: async () => (await import('./reader.js')).markdownPassages,
  write: (pieces) => writeMarkdown(repairDelimiters(pieces)),
  autolinkContext: 'markdown',
} as const satisfies DocumentFormat;
