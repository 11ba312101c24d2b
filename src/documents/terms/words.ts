// Where a term may start and end. Tables by code unit keep this to a few nanoseconds a character.

import { UNSPACED } from '../scripts.js';

const enum Kind {
  Unknown,
  /** Punctuation, and the letters of a script without spaces: a term may start or end anywhere. */
  Other,
  Space,
  Letter,
  Hangul,
  /** Belongs to the character before it. */
  Attached,
}

const kinds = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);
const SPACE = 0x20;

function kindOf(unit: number): Kind {
  return kinds[unit] || learn(unit);
}

function learn(unit: number): Kind {
  const character = String.fromCharCode(unit);
  let kind = Kind.Other;
  if (/[\t\p{Zs}]/u.test(character)) kind = Kind.Space;
  else if (/[\p{M}\u00ad\udc00-\udfff\u200d]/u.test(character)) kind = Kind.Attached;
  else if (/\p{sc=Hangul}/u.test(character)) kind = Kind.Hangul;
  else if (/[\p{L}\p{N}_]/u.test(character) && !UNSPACED.test(character)) kind = Kind.Letter;
  const plain = normalize(character).toUpperCase().toLowerCase();
  folded[unit] = plain.length === 1 || unit === 0x130 ? plain.charCodeAt(0) : unit;
  return (kinds[unit] = kind);
}

/** Makes the spellings that look alike the same. */
export function normalize(text: string): string {
  return text.replace(/[\t\p{Zs}]+/gu, ' ').replaceAll('’', "'");
}

/** The unit at `at` without its case, or -1 for a space that follows another. */
export function foldAt(text: string, at: number): number {
  const unit = text.charCodeAt(at);
  if (kindOf(unit) !== Kind.Space) return folded[unit] as number;
  return at > 0 && kindOf(text.charCodeAt(at - 1)) === Kind.Space ? -1 : SPACE;
}

function kindBefore(text: string, at: number): Kind {
  // Bounded, since a text may be nothing but accents.
  for (let before = at - 1; before >= 0 && before > at - 8; before--) {
    const kind = kindOf(text.charCodeAt(before));
    if (kind !== Kind.Attached) return kind;
  }
  return Kind.Other;
}

export function startsWord(text: string, at: number): boolean {
  const kind = kindOf(text.charCodeAt(at));
  if (kind === Kind.Letter || kind === Kind.Hangul) return kindBefore(text, at) !== kind;
  return kind === Kind.Other;
}

/** Korean joins its particles to a word, so there a term may end inside one. */
export function endsWord(text: string, at: number): boolean {
  if (at === text.length) return true;
  const kind = kindOf(text.charCodeAt(at));
  return kind === Kind.Letter ? kindBefore(text, at) !== kind : kind !== Kind.Attached;
}
