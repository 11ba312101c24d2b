import { extname } from 'node:path';

const REGISTRY = [
  { name: 'text', mediaType: 'text/plain', extensions: ['.txt', ''] },
  { name: 'html', mediaType: 'text/html', extensions: ['.html', '.htm', '.xhtml'] },
  { name: 'markdown', mediaType: 'text/markdown', extensions: ['.md', '.markdown'] },
  { name: 'srt', mediaType: 'application/x-subrip', extensions: ['.srt'] },
  { name: 'vtt', mediaType: 'text/vtt', extensions: ['.vtt'] },
] as const;

export type Format = (typeof REGISTRY)[number]['name'];

export const FORMATS = REGISTRY.map(({ name }) => name);

/** The media types under which a file can be the body of a request. */
export const FILE_TYPES = new Map<string, Format>(
  REGISTRY.map(({ mediaType, name }) => [mediaType, name]),
);

export function formatOfFile(fileName: string): Format | undefined {
  const extension = extname(fileName).toLowerCase();
  return REGISTRY.find(({ extensions }) => extensions.some((known) => known === extension))?.name;
}
