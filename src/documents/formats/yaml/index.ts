import { type DocumentFormat, escapingWith } from '../format.js';
import { writeScalar } from './write.js';

export const yaml = {
  name: 'yaml',
  mediaType: 'application/yaml',
  extensions: ['.yaml', '.yml'],
  loadReader: async () => (await import('./reader.js')).yamlRewrites,
  write: escapingWith((result) => result),
  writeValue: writeScalar,
  isReadWhole: true,
} as const satisfies DocumentFormat;
