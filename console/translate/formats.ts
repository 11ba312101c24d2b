import type { Format } from '../shared/client.js';

interface FormatEntry {
  label: string;
  mediaType: string;
  /** The first one names a download that has no name of its own. */
  extensions: [string, ...string[]];
  /** It exists only as a file, so it cannot be pasted. */
  binary?: true;
  /** It has named columns, among which a request chooses. */
  rows?: true;
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** A test holds this to the server's registry, whose parsers are too large to bundle. */
export const FORMATS: Record<Format, FormatEntry> = {
  text: { label: 'Plain text', mediaType: 'text/plain', extensions: ['.txt', ''] },
  html: { label: 'HTML', mediaType: 'text/html', extensions: ['.html', '.htm', '.xhtml'] },
  markdown: { label: 'Markdown', mediaType: 'text/markdown', extensions: ['.md', '.markdown'] },
  mdx: { label: 'MDX', mediaType: 'text/mdx', extensions: ['.mdx'] },
  srt: { label: 'SubRip', mediaType: 'application/x-subrip', extensions: ['.srt'] },
  vtt: { label: 'WebVTT', mediaType: 'text/vtt', extensions: ['.vtt'] },
  json: { label: 'JSON', mediaType: 'application/json', extensions: ['.json', '.jsonc', '.arb'] },
  yaml: { label: 'YAML', mediaType: 'application/yaml', extensions: ['.yaml', '.yml'] },
  po: { label: 'Gettext PO', mediaType: 'text/x-gettext-translation', extensions: ['.po', '.pot'] },
  xliff: { label: 'XLIFF', mediaType: 'application/xliff+xml', extensions: ['.xlf', '.xliff'] },
  xml: { label: 'XML', mediaType: 'application/xml', extensions: ['.xml'] },
  android: {
    label: 'Android strings',
    mediaType: 'application/x-android-strings+xml',
    extensions: ['.xml'],
  },
  strings: { label: 'Apple strings', mediaType: 'text/x-apple-strings', extensions: ['.strings'] },
  xcstrings: {
    label: 'Xcode string catalogue',
    mediaType: 'application/x-xcstrings',
    extensions: ['.xcstrings'],
  },
  properties: {
    label: 'Java properties',
    mediaType: 'text/x-java-properties',
    extensions: ['.properties'],
  },
  resx: { label: '.NET resources', mediaType: 'text/microsoft-resx', extensions: ['.resx'] },
  csv: { label: 'CSV', mediaType: 'text/csv', extensions: ['.csv', '.tsv'], rows: true },
  jsonl: {
    label: 'JSON Lines',
    mediaType: 'application/jsonl',
    extensions: ['.jsonl', '.ndjson'],
    rows: true,
  },
  docx: binary('Word', `${OFFICE}.wordprocessingml.document`, '.docx'),
  pptx: binary('PowerPoint', `${OFFICE}.presentationml.presentation`, '.pptx'),
  xlsx: binary('Excel', `${OFFICE}.spreadsheetml.sheet`, '.xlsx'),
  odt: binary('OpenDocument', 'application/vnd.oasis.opendocument.text', '.odt'),
  epub: binary('EPUB', 'application/epub+zip', '.epub'),
  pdf: binary('PDF', 'application/pdf', '.pdf'),
};

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

function binary(label: string, mediaType: string, extension: string): FormatEntry {
  return { label, mediaType, extensions: [extension], binary: true };
}

/** With its dot. Empty if the name has none. */
export function extensionOf(fileName: string): string {
  return /(?<=.)\.[^.]*$/.exec(fileName)?.[0] ?? '';
}

export function formatOfFile(fileName: string): Format | undefined {
  const extension = extensionOf(fileName).toLowerCase();
  return FORMAT_NAMES.find((name) => FORMATS[name].extensions.includes(extension));
}

export function extensionOfType(contentType: string): string {
  const [type] = contentType.split(';');
  return Object.values(FORMATS).find(({ mediaType }) => mediaType === type)?.extensions[0] ?? '';
}
