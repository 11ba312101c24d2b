import type { NewlineMode, ReadOptions } from '../document.js';
import type { Delimiter, EscapeContext, MessageSyntax, ValueStyle } from '../layout.js';
import type { Passage, Rewrite } from '../passage.js';
import type { Archive } from '../syntax/zip/archive.js';
import type { RowSyntax } from './shared/rows/table.js';
import type { Part } from './shared/zipped/part.js';

/** Finds the prose of a document, in order. */
export type Reader = (
  document: string,
  newlines: NewlineMode,
  options: ReadOptions,
) => Iterable<Passage | Rewrite>;

/** A piece of an assembled document: original text, an engine's result, or a line end in one. */
export interface Piece {
  kind: 'raw' | 'result' | 'wrap';
  text: string;
  context?: EscapeContext;
  delimiter?: Delimiter;
  /** For a result in the string of an app. */
  message?: MessageSyntax;
}

/** Finds the entries of a zipped file that hold prose or name a language. */
export type PartFinder = (archive: Archive) => Part[];

export type DocumentFormat = TextFormat | ZippedFormat | PdfFormat;

interface TextFormat extends FormatBase {
  binary?: undefined;
  /** Parsers are imported in here, so that only a process that splits documents loads them. */
  loadReader(): Reader | Promise<Reader>;
}

/** Its files are zip packages, which come and go as bytes. */
export interface ZippedFormat extends FormatBase {
  binary: true;
  loadParts(): Promise<PartFinder>;
}

/** Its files come and go as zipped ones do, and `pdf/files.ts` splits and assembles them. */
export interface PdfFormat extends FormatBase {
  binary: true;
}

interface FormatBase {
  /** The `format` of a request, and the escape context of its ordinary text. */
  name: string;
  /** None for JSON, whose type is that of the API's envelope. */
  mediaType?: string;
  extensions: readonly string[];
  /** Joins the pieces, with results escaped so that they cannot become markup. */
  write(pieces: Piece[], revision?: number): string;
  /** Raised when `write` changes. It is stored, so that an open request is written as before. */
  revision?: number;
  /** Encodes a whole string of a catalogue, with its quotes. */
  writeValue?(text: string, style: ValueStyle): string;
  /** Given if its files are rows with named columns. */
  rows?: RowSyntax;
  /** The legacy charset that a file names for itself, given its first bytes as Latin-1. */
  declaredCharset?(head: string): string | undefined;
  /** Line ends in a result are not structure, so they stay. */
  keepsLineEnds?: boolean;
  /** The context in which a bare URL is a link, and so is always shielded. */
  autolinkContext?: EscapeContext;
  /** Prose may start far into a document, so language detection reads further. */
  hasLongPreamble?: boolean;
  /** The start of a document cannot be read without the rest, so language detection reads it all. */
  isReadWhole?: boolean;
}

/** The `write` of a format in which a result is escaped the same whatever text is around it. */
export function escapingWith(
  escape: (text: string, context?: EscapeContext) => string,
): DocumentFormat['write'] {
  return (pieces) =>
    pieces
      .map(({ kind, text, context }) => (kind === 'result' ? escape(text, context) : text))
      .join('');
}
