import { escapingWith, type PdfFormat } from '../format.js';

export const pdf = {
  name: 'pdf',
  mediaType: 'application/pdf',
  extensions: ['.pdf'],
  binary: true,
  // This writes an extract, whose own syntax is made of control characters.
  write: escapingWith((text) => text.replace(/\p{Cc}/gu, '')),
} as const satisfies PdfFormat;
