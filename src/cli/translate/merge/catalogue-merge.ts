import type { Span } from '../../../documents/passage.js';
import type { Range } from '../../../documents/splitting/ranges.js';
import { type Choice, Chooser, digestsOf, stringsOf, type Translation } from './choices.js';
import { type Earlier, type Merge, type Merged, type MergeOptions, Unmatched } from './merge.js';
import { type Entry, isBlank, type Outliner, type Part, samePart } from './outlines/outline.js';
import { applied, type Edit, leavesOf, moved, type Outlined, Patch, without } from './patch.js';
import { unfinishedAmong } from './prose.js';
import { areSame, type Author, hashOf, pairsOf, withPlainSpacing, writePair } from './record.js';
import { Skeleton } from './skeleton.js';

/**
 * Merges a catalogue by its keys. An output whose values alone were edited follows the source's
 * order and comments. Any other keeps its own, and only entries are added, changed and removed.
 */
export class CatalogueMerge implements Merge {
  readonly source: string;
  readonly ranges: Range[];
  readonly isWhole: boolean;
  private readonly skeleton: Skeleton;
  private readonly output: Outlined;
  private readonly followsSource: boolean;
  private readonly choices: Map<string, Choice>;
  private readonly gone: Map<string, Translation>;

  constructor(
    source: string,
    earlier: Earlier | undefined,
    options: MergeOptions,
    private readonly outliner: Outliner,
  ) {
    const original = new Skeleton(source, options);
    this.source = (earlier && outliner.recut?.(source, earlier.text)) ?? source;
    this.skeleton = this.source === source ? original : new Skeleton(this.source, options);
    this.output = earlier ? this.outline(earlier.text) : { text: '', root: { entries: [] } };
    const pairs = pairsOf(earlier?.record);
    const chooser = new Chooser(this.skeleton, original, this.output, pairs, outliner, options);
    if (!chooser.sharesKeys && chooser.gone.size === 0)
      throw new Unmatched('it has none of its keys');
    this.choices = chooser.choices();
    this.gone = chooser.gone;
    this.followsSource = !earlier || earlier.record?.layout === layoutOf(this.output);
    const due = new Set([...this.choices.values()].flatMap(({ messages }) => messages));
    this.ranges = Array.from(due, ({ range }) => range);
    this.isWhole = due.size === this.skeleton.size;
  }

  finish(result = this.skeleton.text, missing: string[] = []): Merged {
    const choices = this.settled(missing);
    const isRebuilt = this.followsSource || leavesOf(this.output.root).length === 0;
    const fresh = this.withKept(this.outline(result), choices, isRebuilt);
    const replaced = this.replaced(choices, fresh);
    const merged = isRebuilt ? fresh : this.patched(fresh, choices, replaced);
    const hasComments = /#|\/[/*]|<!--/.test(this.output.text);
    if (
      isRebuilt &&
      !this.followsSource &&
      hasComments &&
      ![merged.text, this.source].some((text) => text.includes(this.output.text.trim()))
    )
      replaced.push(this.output.text);

    const text = this.outliner.withAttributes?.(merged.text, this.skeleton.text) ?? merged.text;
    const leaves = new Map(leavesOf(merged.root));
    const written = text === merged.text ? leaves : new Map(leavesOf(this.outliner.read(text)));
    const translated = new Map(leavesOf(fresh.root));
    const pairs = Array.from(choices, ([path, { by, sources, old, kept, isOmitted }]) => {
      const entry = leaves.get(path);
      if (!entry && !isOmitted && translated.has(path))
        throw new Unmatched('its new keys do not fit into its sections');
      const [from, meant] =
        old && kept === old ? [this.output, old.entry] : [fresh, translated.get(path)];
      // Its new neighbours can change a value, as a comma does between the braces of YAML.
      if (
        !isRebuilt &&
        entry &&
        meant &&
        !areSame(digestsOf(merged.text, entry), digestsOf(from.text, meant))
      )
        throw new Unmatched(`the value of ${path} does not fit into its place`);
      const outputs = entry ? digestsOf(text, written.get(path) as Entry) : [];
      return writePair({ by, key: hashOf(path), sources: kept?.sources ?? sources, outputs });
    });
    const layout = isRebuilt ? layoutOf(merged) : undefined;
    return { text, record: { layout, pairs }, replaced };
  }

  /** A string that a partial result lacks keeps its old translation, and stays due. */
  private settled(missing: string[]): Map<string, Choice & { by: Author }> {
    const wordsOf = ({ messages }: Choice): string[] => messages.map(({ words }) => words);
    const isUnfinished = unfinishedAmong([...this.choices.values()].flatMap(wordsOf), missing);
    return new Map(
      Array.from(this.choices, ([path, choice]) => {
        const { old, kept, keptItems, gaps } = choice;
        if (!wordsOf(choice).some(isUnfinished))
          return [
            path,
            {
              ...choice,
              by: kept?.by ?? (old && (gaps || keptItems.size > 0) ? old.by : 'machine'),
            },
          ];
        return [path, { ...choice, kept: old, by: old?.by === 'person' ? 'person' : 'unfinished' }];
      }),
    );
  }

  /** The result, with the output's text in the place of what was not sent. */
  private withKept(result: Outlined, choices: Map<string, Choice>, isRebuilt: boolean): Outlined {
    const { text: output } = this.output;
    const edits = leavesOf(result.root).flatMap(([path, entry]): Edit[] => {
      const { old, kept, keptItems = [], gaps } = choices.get(path) ?? {};
      const edit = (to: Span, from: Entry, { start, end }: Span): Edit => ({
        ...to,
        text: this.outliner.isNested
          ? moved(output, from, { start, end }, result.text, entry.start)
          : output.slice(start, end),
      });
      if (kept)
        return isRebuilt || kept !== old ? [edit(entry.value, kept.entry, kept.entry.value)] : [];
      if (old && gaps)
        return [{ ...entry.value, text: this.filled(old.entry, gaps, result.text, entry) }];
      return Array.from(keptItems, ([at, item]) =>
        edit(stringsOf(entry)[at] as Span, old?.entry as Entry, item),
      );
    });
    return edits.length > 0 ? this.outline(applied(result.text, edits)) : result;
  }

  /** An old value, with the parts of a new one in its gaps. */
  private filled({ value }: Entry, gaps: Part[], result: string, entry: Entry): string {
    const edits = gaps.map((gap): Edit => {
      const { start, end } = samePart(entry, gap) as Part;
      return {
        start: gap.start - value.start,
        end: gap.end - value.start,
        text: result.slice(start, end),
      };
    });
    return applied(this.output.text.slice(value.start, value.end), edits);
  }

  private patched(fresh: Outlined, choices: Map<string, Choice>, replaced: string[]): Outlined {
    const changed = [...choices].filter(
      ([, { old, kept, isOmitted }]) => (!old || kept !== old) && !isOmitted,
    );
    const patch = new Patch(
      this.output,
      fresh,
      new Set(changed.map(([path]) => path)),
      this.outliner,
    );
    const text = patch.text();
    const added = this.outline(this.outliner.withDeclarations?.(text, fresh.text) ?? text);
    replaced.push(...patch.overwritten);
    const goes = (entry: Entry, path: string[]): boolean =>
      !entry.section && this.gone.has(JSON.stringify(path));
    return this.gone.size > 0 ? this.outline(without(added.text, added.root, goes, true)) : added;
  }

  /** The entries by people that do not come through whole. */
  private replaced(choices: Map<string, Choice>, fresh: Outlined): string[] {
    const { text } = this.output;
    const leaves = new Map(leavesOf(fresh.root));
    const kept = new Set(Array.from(choices.values(), (choice) => choice.kept));
    const changed = [...choices].flatMap(([path, { old, keptItems, gaps }]) => {
      const entry = leaves.get(path);
      if (
        !old ||
        gaps ||
        (entry && areSame(digestsOf(fresh.text, entry), digestsOf(text, old.entry)))
      )
        return [];
      const items = new Set(keptItems.values());
      const isWhole = old.entry.items?.every((item) => items.has(item) || isBlank(text, item));
      return isWhole && items.size > 0 ? [] : [old];
    });
    return [...changed, ...this.gone.values()]
      .filter((old) => old.by === 'person' && !kept.has(old) && !old.entry.isEmpty)
      .map(({ entry }) => text.slice(entry.start, entry.end));
  }

  private outline(text: string): Outlined {
    return { text, root: this.outliner.read(text) };
  }
}

/** The hash of all but a catalogue's values. */
function layoutOf({ text, root }: Outlined): string {
  const blanks = leavesOf(root).map(([path, { value }]) => ({ ...value, text: path }));
  return hashOf(withPlainSpacing(applied(text, blanks)));
}
