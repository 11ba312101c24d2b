import { type DocumentFormat, escapingWith } from '../format.js';
import { CURLY, writeValue } from './values.js';

export const properties = {
  name: 'properties',
  mediaType: 'text/x-java-properties',
  extensions: ['.properties'],
  loadReader: async () => (await import('./reader.js')).propertiesRewrites,
  write: escapingWith((text, context) => (context === CURLY ? text.replaceAll("'", '’') : text)),
  writeValue,
  // Escapes are for Java's own charset. A few bytes beside them are too little to detect one.
  declaredCharset: (head) => (/\\u[\da-fA-F]{4}/.test(head) ? 'iso-8859-1' : undefined),
  isReadWhole: true,
} as const satisfies DocumentFormat;
