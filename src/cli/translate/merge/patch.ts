import { blanksBefore, lineEndOf } from '../../../documents/formats/shared/catalogue/edits.js';
import type { Span } from '../../../documents/passage.js';
import type { Entry, Outliner, Section } from './outlines/outline.js';

export interface Edit extends Span {
  text: string;
}

/** A catalogue with its outline. */
export interface Outlined {
  text: string;
  root: Section;
}

/** A comment after an entry on its line is about that entry. */
const REST_OF_LINE =
  /[ \t]*(?:#.*|\/\/.*|\/\*(?:(?!\*\/).)*\*\/|<!--(?:(?!-->).)*-->)?(?=[\r\n]|$)/y;

function restOfLine(document: string, at: number): string {
  REST_OF_LINE.lastIndex = at;
  return REST_OF_LINE.exec(document)?.[0] ?? '';
}

/** Insertions at one place keep their order. Removals may overlap. */
export function applied(document: string, edits: Edit[]): string {
  let [result, done] = ['', 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += document.slice(done, start) + text;
    done = Math.max(done, end);
  }
  return result + document.slice(done);
}

/** The entries of a section by their paths. A key that repeats gets a number, except where it takes effect. */
function byPath(
  { entries, allowsRepeats }: Section,
  outer: string[],
): Map<string, [Entry, string[]]> {
  const counts = new Map<string, number>();
  const paths = (allowsRepeats ? entries : entries.toReversed()).map(
    (entry): [string, [Entry, string[]]] => {
      const count = counts.get(entry.key) ?? 0;
      counts.set(entry.key, count + 1);
      const path = [...outer, count === 0 ? entry.key : `${entry.key}\0${count}`];
      return [JSON.stringify(path), [entry, path]];
    },
  );
  return new Map(allowsRepeats ? paths : paths.reverse());
}

/** The entries that hold values, at any depth, by their paths. */
export function leavesOf(section: Section, outer: string[] = []): [string, Entry][] {
  return [...byPath(section, outer)].flatMap(([id, [entry, path]]): [string, Entry][] =>
    entry.section ? leavesOf(entry.section, path) : [[id, entry]],
  );
}

/** A part of an entry of one file, with the indentation of an entry of another. */
export function moved(from: string, entry: Span, part: Span, to: string, at: number): string {
  const [own, wanted] = [indentationAt(from, entry.start), indentationAt(to, at)];
  const text = from.slice(part.start, part.end);
  return own === wanted ? text : text.replaceAll(`\n${own}`, `\n${wanted}`);
}

function indentationAt(document: string, at: number): string {
  return /^[\r\n]*([^]*)/.exec(blanksBefore(document, at))?.[1] ?? '';
}

/** Removes entries, and the sections that have no other entries. */
export function without(
  document: string,
  root: Section,
  goes: (entry: Entry, path: string[]) => boolean,
  dropsEmptied = false,
): string {
  const edits: Edit[] = [];
  /** Returns whether all its entries go. */
  const visit = (section: Section, outer: string[]): boolean => {
    const all = [...byPath(section, outer).values()];
    const going = all.map(([entry, path]) => {
      const isEmptied = entry.section && visit(entry.section, path);
      return (dropsEmptied && isEmptied) || goes(entry, path);
    });
    const lastKept = going.lastIndexOf(false);
    for (const [at, [{ start, end }]] of all.entries()) {
      const comma = section.hasCommas
        ? (/^\s*,/.exec(document.slice(end, end + 200))?.[0] ?? '')
        : '';
      if (going[at]) edits.push(removal(document, start, end + comma.length));
      else if (at === lastKept && at < all.length - 1)
        edits.push({ start: end, end: end + comma.length, text: '' });
    }
    return all.length > 0 && lastKept < 0;
  };
  visit(root, []);
  const text = applied(document, edits);
  return /^\s/.test(document) ? text : text.trimStart();
}

/** A comment keeps its line. At the end of the line before, it could become part of a value. */
function removal(document: string, start: number, end: number): Edit {
  const gap = restOfLine(document, end).search(/\S/);
  if (gap >= 0) return { start, end: end + gap, text: '' };
  return { start: start - spaceBefore(document, start).length, end, text: '' };
}

function spaceBefore(document: string, at: number): string {
  let start = at;
  while (start > 0 && /\s/.test(document.charAt(start - 1))) start--;
  return document.slice(start, at);
}

/** Copies entries of a new translation into an output, and leaves all else in it as it is. */
export class Patch {
  private readonly edits: Edit[] = [];
  /** What the output had in the place of a section, or as a section in the place of a value. */
  readonly overwritten: string[] = [];

  constructor(
    private readonly output: Outlined,
    private readonly fresh: Outlined,
    /** The paths of the values to copy. */
    private readonly wanted: Set<string>,
    private readonly outliner: Outliner,
  ) {}

  text(): string {
    this.patch(this.output.root, this.fresh.root, []);
    return applied(this.output.text, this.edits);
  }

  private patch(section: Section, fresh: Section, outer: string[]): void {
    const olds = byPath(section, outer);
    let previous: Entry | undefined;
    for (const [id, [entry, path]] of byPath(fresh, outer)) {
      const [old] = olds.get(id) ?? [];
      const leaves = entry.section ? leavesOf(entry.section, path) : [[id]];
      if (!leaves.some(([leaf]) => this.wanted.has(leaf))) previous = old ?? previous;
      else if (!old) this.insert(entry, fresh, section, previous);
      else {
        if (old.section?.entries.length && entry.section)
          this.patch(old.section, entry.section, path);
        else this.replace(old, entry);
        previous = old;
      }
    }
  }

  private replace(old: Entry, entry: Entry): void {
    const { text } = this.output;
    const hasText = old.section ? old.section.entries.length > 0 : !old.isEmpty;
    if (hasText && (old.section || entry.section))
      this.overwritten.push(text.slice(old.start, old.end));
    // The flag of a draft lies outside its value.
    const [to, from] = old.isDraft ? [old, entry] : [old.value, entry.value];
    const copy = this.copy(entry, from, old);
    const rest = restOfLine(text, to.end);
    // After a block of YAML, a comment would be part of its text.
    const movesComment = copy.includes('\n') && rest.trimStart().startsWith('#');
    if (movesComment) {
      const above = rest.trimStart() + lineEndOf(text) + indentationAt(text, old.start);
      this.edits.push({ start: old.start, end: old.start, text: above });
    }
    this.edits.push({
      start: to.start,
      end: to.end + (movesComment ? rest.length : 0),
      text: copy,
    });
  }

  private insert(entry: Entry, from: Section, to: Section, before: Entry | undefined): void {
    const { text: document } = this.output;
    const first = to.entries[0] as Entry;
    // A comment above the first entry may be about it or about the file, so both stay on top.
    const previous = this.outliner.isSorted
      ? to.entries.findLast(({ key }) => key < entry.key)
      : (before ?? (followsComment(document, first) ? first : undefined));
    const neighbour = previous ?? first;
    const text = this.copy(entry, entry, neighbour);
    const isSpaced =
      followsEmptyLine(this.fresh.text, from, entry) && followsEmptyLine(document, to, neighbour);
    const separator = to.hasCommas
      ? `,${blanksBefore(document, neighbour.start)}`
      : lineEndOf(document).repeat(isSpaced ? 2 : 1) + indentationAt(document, neighbour.start);
    if (!previous) {
      this.edits.push({ start: neighbour.start, end: neighbour.start, text: text + separator });
      return;
    }
    const end = previous.end + (to.hasCommas ? 0 : restOfLine(document, previous.end).length);
    this.edits.push({ start: end, end, text: separator + text });
  }

  private copy(entry: Entry, part: Span, beside: Entry): string {
    const { text } = this.fresh;
    if (!this.outliner.isNested) return text.slice(part.start, part.end);
    return moved(text, entry, part, this.output.text, beside.start);
  }
}

function followsComment(document: string, { start }: Entry): boolean {
  const above = document
    .slice(0, start)
    .split(/\r\n?|\n/)
    .at(-2);
  return /^\s*(?:[#!]|\/\/)|(?:-->|\*\/)\s*$/.test(above ?? '');
}

/** For the first entry of a section, the second one shows the custom. */
function followsEmptyLine(document: string, { entries }: Section, entry: Entry): boolean {
  const { start } = (entry === entries[0] && entries[1]) || entry;
  return /\n\s*\n/.test(spaceBefore(document, start));
}
