import { joinNotes } from '../../messages/notes.js';
import { formNote, singularServes } from '../../messages/plurals.js';
import type { Rewrite } from '../../passage.js';
import { baseLanguage } from '../../scripts.js';
import {
  insertion,
  lineEndOf,
  pastByteOrderMark,
  replacement,
  whenFinished,
} from '../catalogue/edits.js';
import { type CatalogueOptions, type Message, messageRewrite } from '../catalogue/message.js';
import type { Reader } from '../format.js';
import { headerEdits, headerValue, newHeader } from './header.js';
import { type Field, parsePo, type PoEntry } from './parse.js';
import { parseRule, type PluralRule, ruleOfLanguage } from './plural-rule.js';

/** Flags of formats like printf's. The directives of the second kind cannot be numbered. */
const MOVABLE =
  /^(?:c|objc|php|perl|awk|tcl|java-printf|javascript|ruby|elisp|librep|boost|gcc-internal)-format$/;
const FIXED = /^(?:python|lua|object-pascal)-format$/;

export const poRewrites: Reader = (whole, newlines, options) =>
  pastByteOrderMark(whole, (document) =>
    new PoReader(document, { ...options, newlines, context: 'po' }).rewrites(),
  );

class PoReader {
  private readonly entries: PoEntry[];
  private readonly header: PoEntry | undefined;
  private readonly lineEnd: string;
  private readonly rule: PluralRule;

  constructor(
    private readonly document: string,
    private readonly options: CatalogueOptions,
  ) {
    this.entries = parsePo(document);
    this.header = this.entries.find(({ id, context }) => id.text === '' && !context);
    this.lineEnd = lineEndOf(document);
    this.rule = this.pluralRule();
  }

  rewrites(): Rewrite[] {
    const { header, lineEnd, rule } = this;
    const language = this.options.targetLang?.replaceAll('-', '_');
    const values: Record<string, string> = language
      ? { Language: language, 'Plural-Forms': rule.header }
      : {};
    const rewrites = this.entries.flatMap((entry) =>
      entry === header ? headerEdits(entry.targets[0] as Field, values, lineEnd) : this.fill(entry),
    );
    return header || this.entries.length === 0
      ? rewrites
      : [newHeader(values, lineEnd), ...rewrites];
  }

  /** The file's own rule stays if it is for the target language, or if finished plurals follow it. */
  private pluralRule(): PluralRule {
    const { targetLang } = this.options;
    const header = this.header?.targets[0];
    const isForTarget =
      !targetLang || baseLanguage(headerValue(header, 'Language')) === baseLanguage(targetLang);
    const isInUse = this.entries.some(
      (entry) => entry.plural && entry.targets.some((target) => isFinished(entry, target)),
    );
    const own = isForTarget || isInUse ? parseRule(headerValue(header, 'Plural-Forms')) : undefined;
    return own ?? ruleOfLanguage(targetLang);
  }

  private fill(entry: PoEntry): Rewrite[] {
    const { targets } = entry;
    const forms = entry.plural ? this.rule.numbers : [undefined];
    const { end } = targets.at(-1) as Field;
    const edits = forms.flatMap((numbers, at) => {
      const target = targets[at];
      if (target && isFinished(entry, target)) return [];
      const copy = this.copyOfSource(entry, numbers);
      if (target) return [{ ...copy, start: target.start, end: target.end }];
      return [insertion(end, `${this.lineEnd}msgstr[${at}] `), { ...copy, start: end, end }];
    });
    if (edits.length === 0 || entry.id.text === '') return [];
    const lastNeeded = targets[forms.length - 1];
    if (lastNeeded && lastNeeded.end < end)
      edits.push(replacement({ start: lastNeeded.end, end }, ''));
    return [whenFinished(this.document, [...this.withoutFuzzy(entry), ...edits])];
  }

  private copyOfSource(
    entry: PoEntry,
    numbers: number[] | undefined,
  ): Omit<Rewrite, 'start' | 'end'> {
    const { id, plural = id } = entry;
    const isSingular =
      numbers?.includes(1) && !numbers.includes(2) && singularServes(numbers, id.text, plural.text);
    const source = isSingular ? id : plural;
    const text = this.document.slice(source.start, source.end);
    const message: Message = {
      start: 0,
      end: text.length,
      text: source.text,
      style: { lineBreak: this.lineEnd },
      note: joinNotes(formNote(numbers), noteOf(entry)),
      ...directivesOf(flagsOf(entry)),
    };
    return { text, passages: [messageRewrite(message, this.options)] };
  }

  /** `msgfmt` would leave a fuzzy entry out. */
  private withoutFuzzy({ comments, context, id }: PoEntry): Rewrite[] {
    return comments.flatMap(({ text, start, end }, at) => {
      const flags = flagsIn(text);
      if (!flags.includes('fuzzy')) return [];
      const rest = flags.filter((flag) => flag !== 'fuzzy');
      if (rest.length > 0) return [replacement({ start, end }, `#, ${rest.join(', ')}`)];
      return [
        replacement({ start, end: comments[at + 1]?.start ?? (context ?? id).keywordStart }, ''),
      ];
    });
  }
}

function isFinished(entry: PoEntry, target: Field): boolean {
  return target.text !== '' && !flagsOf(entry).includes('fuzzy');
}

function flagsOf({ comments }: PoEntry): string[] {
  return comments.flatMap(({ text }) => flagsIn(text));
}

function flagsIn(comment: string): string[] {
  if (!comment.startsWith('#,')) return [];
  return comment
    .slice(2)
    .split(',')
    .map((flag) => flag.trim())
    .filter(Boolean);
}

function directivesOf(flags: string[]): Pick<Message, 'percent' | 'hasFixedOrder'> {
  if (flags.some((flag) => FIXED.test(flag))) return { percent: 'printf', hasFixedOrder: true };
  if (flags.some((flag) => MOVABLE.test(flag))) return { percent: 'printf' };
  return flags.some((flag) => /^(?:qt|kde)-/.test(flag)) ? { percent: 'qt' } : {};
}

/** Its context, and the comments of programmers and translators. */
function noteOf({ comments, context }: PoEntry): string | undefined {
  const lines = comments
    .filter(({ text }) => /^#[.\s]/.test(text))
    .map(({ text }) => text.slice(2).trim());
  return joinNotes(context?.text, lines.join('\n'));
}
