import { MARK_PATTERN, parseTag, writeTag } from '../marks.js';

/** A range of a segment's source, and what it must become. Without a target it stays as it is. */
export type Term = [start: number, end: number, target?: string];

export interface GlossaryEntry {
  source: string;
  target: string;
}

/** A source in which marks stand for terms, and the text for each of those marks. */
export interface HiddenTerms {
  source: string;
  targets: Map<number, string>;
}

export function readTerms(stored: string | null): Term[] {
  return JSON.parse(stored ?? '[]') as Term[];
}

export function entryOf(source: string, [start, end, target]: Term): GlossaryEntry {
  const written = source.slice(start, end);
  return { source: written, target: target ?? written };
}

/** Puts a new mark in the place of each term, so that no engine can change it. */
export function hideTerms(source: string, terms: Term[]): HiddenTerms {
  const taken = new Set(source.match(MARK_PATTERN)?.map((mark) => parseTag(mark).id));
  const hidden: HiddenTerms = { source: '', targets: new Map() };
  let [id, done] = [0, 0];
  for (const term of terms) {
    do id++;
    while (taken.has(id));
    hidden.source += source.slice(done, term[0]) + writeTag({ id, side: 'single' });
    hidden.targets.set(id, entryOf(source, term).target);
    done = term[1];
  }
  hidden.source += source.slice(done);
  return hidden;
}

export function revealTerms(result: string, { targets }: HiddenTerms): string {
  return result.replace(MARK_PATTERN, (mark) => targets.get(parseTag(mark).id) ?? mark);
}
