import type { Delimiter, Place } from './layout.js';

/** A stretch of the document, in UTF-16 offsets. */
export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /**
   * - `text`: prose. `wrap`: a line end that reads as a space.
   * - `open`, `close`: the two halves of inline markup.
   * - `object`: markup that reads as a word, such as code. `aside`: markup that reads as nothing.
   */
  kind: 'text' | 'wrap' | 'open' | 'close' | 'object' | 'aside';
  /** What prose reads as, when that is not how it is written: an entity, say. */
  value?: string;
  /** For `close`, its other half. */
  opener?: Token;
  /** Prose inside the markup, such as an `alt` attribute. */
  inner?: Passage[];
  /** Links cannot nest. */
  link?: boolean;
  delimiter?: Omit<Delimiter, 'raw'>;
}

/** What a format finds: a paragraph, cell, cue or attribute. No segment crosses two. */
export interface Passage {
  place: Place;
  /** In order. What lies between two of them is an `aside`. */
  tokens: Token[];
}

/** In a passage's flat text each piece of markup is one of these characters. */
export const STAND_IN = { open: '\ufff9', aside: '\ufffa', close: '\ufffb', object: '\ufffc' };

export interface FlatPassage {
  text: string;
  /** Where each code unit of `text` starts in the document, and where the last one ends. */
  offsets: number[];
  /** Everything but `text` tokens, by position. Users may write a stand-in too: it is not here. */
  tokens: Map<number, Token>;
}

export function flatten(document: string, passage: Passage): FlatPassage {
  const flat: FlatPassage = { text: '', offsets: [], tokens: new Map() };
  const add = (token: Token): void => {
    const { kind, start, end } = token;
    if (kind !== 'text') flat.tokens.set(flat.offsets.length, token);
    const read = kind === 'text' ? token.value : kind === 'wrap' ? ' ' : STAND_IN[kind];
    const text = read ?? document.slice(start, end);
    for (let at = 0; at < text.length; at++) flat.offsets.push(read ? start : start + at);
    flat.text += text;
  };
  let end = passage.tokens[0]?.start ?? 0;
  for (const token of passage.tokens) {
    if (token.start > end) add({ kind: 'aside', start: end, end: token.start });
    add(token);
    end = token.end;
  }
  flat.offsets.push(end);
  return flat;
}

export function markupAt(flat: FlatPassage, at: number): Token | undefined {
  return flat.text.charCodeAt(at) >= 0xfff9 ? flat.tokens.get(at) : undefined;
}
