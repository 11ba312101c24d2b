import type { Span } from '../../../../documents/passage.js';

/** The entries of a catalogue, or of a section of one. */
export interface Section {
  entries: Entry[];
  /** Commas part its entries. */
  hasCommas?: boolean;
  /** Entries with the same key all count. Otherwise the last one hides the others. */
  allowsRepeats?: boolean;
}

export interface Item extends Span {
  /** The positions and keys that lead to it, in a list that can hold lists and maps. */
  path?: string;
}

/** A form of a plural, or a segment of an XLIFF unit. */
export interface Part extends Span {
  key: string;
  isEmpty: boolean;
}

/** Its span is all that is added or removed with it. */
export interface Entry extends Span {
  key: string;
  /** What takes the place of another entry's value. */
  value: Span;
  section?: Section;
  /** For a list, the values in it. */
  items?: Item[];
  /** The parts of a value that is replaced whole, but whose empty ones are filled in. */
  parts?: Part[];
  /** It has no translation. */
  isEmpty?: boolean;
  /** Its file says that it has to be translated, although it has text. */
  isDraft?: boolean;
  /** In a bilingual file, the text that it translates. */
  source?: string;
}

/** How a merge reads the files of one format of catalogue. */
export interface Outliner {
  read(document: string): Section;
  /** Indentation shows nesting, and is no part of any value. */
  isNested?: boolean;
  /** A value holds its own key, so it cannot serve another. */
  valuesHoldKeys?: boolean;
  /** A new key goes to its place in the alphabet. */
  isSorted?: boolean;
  /** The source as it is sent, if that depends on the output. */
  adaptSource?(source: string, output: string, targetLang: string): string;
  /** The output as it is merged, if that depends on the source. */
  adaptOutput?(output: string, source: string): string;
  /** The source with the output's parts, where a half-filled value is cut into other parts. */
  recut?(source: string, output: string): string;
  /** A patched output, with the declarations of the source that its new entries need. */
  withDeclarations?(output: string, source: string): string;
  /** A merged output, with the attributes of the source that its kept values need too. */
  withAttributes?(output: string, source: string): string;
  /** An output in a legacy charset, fit to be saved as UTF-8. */
  forUtf8?(output: string): string;
}

export function samePart({ parts }: Entry, { key }: Part): Part | undefined {
  return parts?.find((part) => part.key === key);
}

export function isBlank(document: string, { start, end }: Span): boolean {
  return /^[\s:]*(?:""|''|null|~|\[\s*\])?\s*$/.test(document.slice(start, end));
}
