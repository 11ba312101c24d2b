import { createHash } from 'node:crypto';

/** Identifies a paragraph or a string, without holding its text. */
export interface Digest {
  hash: string;
  /** The hash of the markup around a document's prose on its lines, or of an item's path in its list. */
  frame?: string;
  /** For the prose of a document's output, what finds it again after an edit. */
  sketch?: string;
}

/** An `unfinished` text is the source's, or is out of date. It is translated unless a person edits it. */
export type Author = 'machine' | 'person' | 'unfinished';

/**
 * Which text of the output stands for which of the source. That is one for one, unless a person has
 * added, deleted, split or joined paragraphs, or the key of a catalogue holds a list.
 */
export interface Pair {
  by: Author;
  /** In a catalogue, the hash of its key. */
  key?: string;
  sources: Digest[];
  outputs: Digest[];
}

/** What a run leaves for the next one to merge with. */
export interface MergeRecord {
  /** For a catalogue that is laid out as its source, the hash of all but its values. */
  layout?: string;
  /** In the order of the source. Each is one line, which keeps diffs small. */
  pairs: string[];
}

const PAIR = /^(machine|person|unfinished) ([\w-]*):([\w.,-]*)>([\w.,-]*)$/;

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 11);
}

export function writePair({ by, key = '', sources, outputs }: Pair): string {
  const write = ({ hash, frame, sketch }: Digest): string =>
    [hash, frame, sketch].filter(Boolean).join('.');
  return `${by} ${key}:${sources.map(write).join()}>${outputs.map(write).join()}`;
}

export function isRecord(record: MergeRecord): boolean {
  return Array.isArray(record.pairs) && record.pairs.every((line) => PAIR.test(line));
}

export function pairsOf(record: MergeRecord | undefined): Pair[] {
  return (record?.pairs ?? []).map((line) => {
    const [, by, key, sources, outputs] = PAIR.exec(line) as string[];
    return { by: by as Author, key, sources: digestsOf(sources), outputs: digestsOf(outputs) };
  });
}

function digestsOf(written: string | undefined): Digest[] {
  return (written ? written.split(',') : []).map((one) => {
    const [hash = '', frame, sketch] = one.split('.');
    return { hash, frame, sketch };
  });
}

export function areSame(some: Digest[], others: Digest[]): boolean {
  return (
    some.length === others.length &&
    some.every(({ hash, frame }, at) => hash === others[at]?.hash && frame === others[at].frame)
  );
}

/** Git, editors and formatters change line ends and wrapping, which is no edit. A no-break space is one. */
export function withPlainSpacing(text: string): string {
  return text.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '');
}
