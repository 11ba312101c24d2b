import type { Span } from '../../../passage.js';
import type { StartTag } from '../../html/tags.js';

/** Code in a page of Markdown or HTML: a template tag, JSX, an import or a block of mathematics. */
export type Embed = Span &
  (
    | {
        /** A `value` is a word of its sentence, and a `comment` is none. A `statement` ends a passage. */
        kind: 'value' | 'comment' | 'statement';
      }
    | { kind: 'start'; tag: StartTag }
    | { kind: 'end'; name: string }
  );

/**
 * A page with its embeds hidden. A site handles them first, so their bars, quotes and
 * line ends must not reach the parser. Offsets stay the same.
 */
export interface MaskedPage {
  text: string;
  /** By their starts. */
  embeds: Map<number, Embed>;
}

/** Reads the embed that starts at an offset, if one does. */
export type EmbedReader = (start: number) => Embed | undefined;

/** The parser sees each character of a value as this one. */
const VALUE_MASK = '\ufffd';
/** The same for any other embed. A line of only these is a block. */
export const TAG_MASK = '\ufffc';

/** Where a sticky pattern's match at `start` ends. */
export function matchEnd(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Hides an embed that starts after the text that the page has so far. */
export function maskEmbed(page: MaskedPage, text: string, embed: Embed): void {
  const mask = embed.kind === 'value' ? VALUE_MASK : TAG_MASK;
  page.text += text.slice(page.text.length, embed.start) + mask.repeat(embed.end - embed.start);
  page.embeds.set(embed.start, embed);
}
