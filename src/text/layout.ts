/** Layouts are stored, so a change to these types needs a new version. */
export const LAYOUT_VERSION = 1;

/** Where a result lands, which decides how it is escaped. */
export type Place = 'text' | 'html' | 'attribute' | 'bare-attribute' | 'markdown' | 'srt' | 'vtt';

export interface Layout {
  version: number;
  /** The place of every slot that names none. */
  place: Place;
  sourceLang: string | null;
  array: boolean;
  items: Part[][];
}

/** Text to copy, a slot that needs only its segment's index, a slot, or a delimiter. */
export type Part = string | number | Slot | Delimiter;

export interface Slot {
  index: number;
  place?: Place;
  /** How marks are written, by name (`1`, `/1`), but for placeholders written as they read. */
  markup?: Record<string, Part[]>;
  /** How the text around the marks is written, where that is not how it reads. */
  original?: string[];
  /** Line ends inside the segment. */
  wraps?: Wrap[];
  /** It follows the previous segment in a script that puts no space there. */
  tight?: true;
}

/** The line end with its indentation, and how many code units of the source come before it. */
export type Wrap = [written: string, position: number];

/** Markdown markup whose meaning depends on the text around it. */
export interface Delimiter {
  role: 'emphasis' | 'link';
  opens: boolean;
  /** The same number for both halves. */
  pair: number;
  raw: string;
  /** Replaces `raw` in a link whose text was also its label, once that text changes. */
  labelled?: string;
}

export function markupKey(id: number, side: string): string {
  return side === 'close' ? `/${id}` : `${id}`;
}
