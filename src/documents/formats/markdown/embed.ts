import type { Span } from '../../passage.js';
import type { StartTag } from '../html/tags.js';

/** Code in a page that is not Markdown: a template tag, JSX, an import or a block of mathematics. */
export type Embed = Span &
  (
    | {
        /** A `value` is a word of its sentence, and a `comment` is none. A `statement` ends a passage. */
        kind: 'value' | 'comment' | 'statement';
      }
    | { kind: 'start'; tag: StartTag }
    | { kind: 'end'; name: string }
  );

/** Reads the embed that starts at an offset, if one does. */
export type EmbedReader = (start: number) => Embed | undefined;

/** The parser sees each character of a value as this one. */
export const VALUE_MASK = '\ufffd';
/** The same for any other embed. A line of only these is a block. */
export const TAG_MASK = '\ufffc';

/** Where a sticky pattern's match at `start` ends. */
export function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
