import type { Span } from '../../../documents/passage.js';
import type { MergeOptions } from './merge.js';
import {
  type Entry,
  isBlank,
  type Item,
  type Outliner,
  type Part,
  samePart,
} from './outlines/outline.js';
import { leavesOf, type Outlined } from './patch.js';
import { areSame, type Author, type Digest, hashOf, type Pair } from './record.js';
import type { Message, Skeleton } from './skeleton.js';

/** The translation that the output has under a key. */
export interface Translation {
  entry: Entry;
  by: Author;
  /** What it was translated from. */
  sources: Digest[];
  /** Whether each item of a list is known to stand for the source at its position. */
  isInOrder: boolean;
}

/** Where the value of one key comes from. */
export interface Choice {
  sources: Digest[];
  old: Translation | undefined;
  /** A value of the output that serves whole. It is another key's if that was renamed. */
  kept?: Translation;
  /** For a list that has changed, the items of the output that still serve, by their new positions. */
  keptItems: Map<number, Span>;
  /** The empty parts of an old value whose other parts still serve. */
  gaps?: Part[];
  /** What has to be translated. */
  messages: Message[];
  /** It is no prose, and the output does without it. */
  isOmitted?: boolean;
}

export function stringsOf(entry: Entry): Item[] {
  return entry.items ?? [entry.value];
}

export function digestsOf(document: string, entry: Entry): Digest[] {
  return stringsOf(entry).map((span) => digestOf(document, span));
}

/** A space in a value can be a correction. Line ends and indentation are Git's or a formatter's. */
function digestOf(document: string, { start, end }: Span): Digest {
  return { hash: hashOf(document.slice(start, end).replace(/(?:\r\n?|\n)[ \t]*/g, '\n')) };
}

/** The messages of each string of a source's entry, and what identifies them. */
function messagesOf(skeleton: Skeleton, entry: Entry): { messages: Message[]; digest: Digest }[] {
  return stringsOf(entry).map((span) => {
    const messages = skeleton.messagesIn(span);
    const text = messages.map((message) => message.text).join('\0');
    const hash = text ? hashOf(text.replaceAll('\r\n', '\n')) : digestOf(skeleton.text, span).hash;
    return { messages, digest: { hash, frame: span.path && hashOf(span.path).slice(0, 6) } };
  });
}

/** Decides for each key of a source what is kept and what is translated. */
export class Chooser {
  readonly leaves: Map<string, Entry>;
  /** The translations whose keys have left the source, by their paths. */
  readonly gone = new Map<string, Translation>();
  private readonly originals: Map<string, Entry> | undefined;
  private readonly olds: Map<string, Entry>;
  private readonly pairs: Map<string | undefined, Pair>;

  constructor(
    private readonly skeleton: Skeleton,
    /** Of the source before it was recut. This is recorded, so that a recut is no change. */
    private readonly original: Skeleton,
    private readonly output: Outlined,
    pairs: Pair[],
    private readonly outliner: Outliner,
    private readonly options: MergeOptions,
  ) {
    this.leaves = new Map(leavesOf(outliner.read(skeleton.text)));
    if (original !== skeleton) this.originals = new Map(leavesOf(outliner.read(original.text)));
    this.olds = new Map(leavesOf(output.root));
    this.pairs = new Map(pairs.map((pair) => [pair.key, pair]));
    for (const [path, entry] of this.olds) {
      const pair = this.pairs.get(hashOf(path));
      if (pair && !this.leaves.has(path)) this.gone.set(path, this.recorded(entry, pair));
    }
  }

  get sharesKeys(): boolean {
    return this.olds.size === 0 || [...this.olds.keys()].some((path) => this.leaves.has(path));
  }

  choices(): Map<string, Choice> {
    const idOf = (sources: Digest[]): string =>
      sources.map(({ hash, frame = '' }) => hash + frame).join();
    const renamed = new Map(
      [...this.gone.values()]
        .filter((old) => !this.outliner.valuesHoldKeys && !old.entry.isEmpty && !this.isDue(old))
        .map((old) => [idOf(old.sources), old]),
    );
    return new Map(
      Array.from(this.leaves, ([path, entry]) => {
        const choice = this.choose(path, entry);
        const kept = !choice.old && choice.messages.length > 0 && renamed.get(idOf(choice.sources));
        return [path, kept ? { ...choice, kept, messages: [] } : choice];
      }),
    );
  }

  private choose(path: string, entry: Entry): Choice {
    const strings = messagesOf(this.skeleton, entry);
    const original = this.originals?.get(path);
    const recorded = original ? messagesOf(this.original, original) : strings;
    const sources = recorded.map(({ digest }) => digest);
    const isProse = strings.some(({ messages }) => messages.length > 0);
    const pair = this.pairs.get(hashOf(path));
    const own = this.olds.get(path);
    const old =
      own && !(own.isEmpty && isProse) ? this.translation(own, entry, sources, pair) : undefined;
    const choice: Choice = { sources, old, keptItems: new Map(), messages: [] };
    if (!old && !isProse)
      return { ...choice, isOmitted: pair ? pair.outputs.length === 0 : this.pairs.size === 0 };

    const usable = old && !this.isDue(old) ? old : undefined;
    const items = usable?.isInOrder ? (usable.entry.items ?? []) : [];
    const isFilled = (item: Span): boolean => !isBlank(this.output.text, item);
    const hasGaps = items.some((item, at) => !isFilled(item) && strings[at]?.messages.length);
    if (usable && areSame(usable.sources, sources) && !hasGaps)
      return { ...choice, ...this.keptOrFilled(usable, entry) };
    const free = items.map((item, at) => ({ item, hash: usable?.sources[at]?.hash }));
    for (const [at, { digest, messages }] of strings.entries()) {
      const found = free.findIndex(({ item, hash }) => hash === digest.hash && isFilled(item));
      const [same] = found < 0 || !entry.items ? [] : free.splice(found, 1);
      if (same) choice.keptItems.set(at, same.item);
      else choice.messages.push(...messages);
    }
    return choice;
  }

  private keptOrFilled(old: Translation, source: Entry): Partial<Choice> {
    const messagesFor = (part: Part): Message[] => {
      const same = samePart(source, part);
      return same ? this.skeleton.messagesIn(same) : [];
    };
    const gaps = old.entry.parts?.filter((part) => part.isEmpty && messagesFor(part).length > 0);
    return gaps?.length ? { gaps, messages: gaps.flatMap(messagesFor) } : { kept: old };
  }

  private translation(own: Entry, source: Entry, sources: Digest[], pair?: Pair): Translation {
    if (pair?.outputs.length) return this.recorded(own, pair);
    // Someone else wrote it. Only a bilingual file can show that it is for another text.
    const isCurrent = !own.isDraft && own.source === source.source;
    const isInOrder = stringsOf(own).length === sources.length;
    return { entry: own, by: 'person', sources: isCurrent ? sources : [], isInOrder };
  }

  private recorded(entry: Entry, { by, sources, outputs }: Pair): Translation {
    const digests = digestsOf(this.output.text, entry);
    const hashes = new Set(outputs.map(({ hash }) => hash));
    const isInOrder =
      digests.length === sources.length &&
      digests.every(({ hash }, at) => hash === outputs[at]?.hash || !hashes.has(hash));
    return { entry, by: areSame(outputs, digests) ? by : 'person', sources, isInOrder };
  }

  private isDue({ by }: Translation): boolean {
    return by === 'unfinished' || (by === 'machine' && this.options.redo === true);
  }
}
