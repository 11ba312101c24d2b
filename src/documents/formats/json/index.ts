import { type DocumentFormat, escapingWith } from '../format.js';

export const json = {
  name: 'json',
  extensions: ['.json', '.jsonc', '.arb'],
  loadReader: async () => (await import('./reader.js')).jsonRewrites,
  write: escapingWith((result) => result),
  writeValue: (text) => JSON.stringify(text),
  isReadWhole: true,
} as const satisfies DocumentFormat;
