import { unreadable } from '../../document.js';
import { joinNotes } from '../../syntax/messages/notes.js';
import { formNote } from '../../syntax/messages/plurals.js';
import type { Rewrite } from '../../passage.js';
import { baseLanguage } from '../../scripts.js';
import {
  insertion,
  lineEndOf,
  pastByteOrderMark,
  replacement,
  whenFinished,
} from '../shared/catalogue/edits.js';
import { checkSameLanguage } from '../shared/catalogue/languages.js';
import {
  type CatalogueOptions,
  type Message,
  messageRewrite,
} from '../shared/catalogue/message.js';
import { takesSingular } from '../shared/catalogue/numbered-forms.js';
import type { Reader } from '../format.js';
import { withoutAccelerator } from '../shared/catalogue/accelerator.js';
import { dialectOf } from './dialect.js';
import { headerEdits, headerValue, newHeader } from './header.js';
import { type Field, parsePo, type PoEntry } from './parse.js';
import { parseRule, type PluralRule, ruleOfLanguage } from '../shared/catalogue/gettext-rule.js';
import { quote } from './strings.js';

export const poRewrites: Reader = (whole, newlines, options) =>
  pastByteOrderMark(whole, (document) =>
    new PoReader(document, { ...options, newlines, context: 'po' }).rewrites(),
  );

class PoReader {
  private readonly entries: PoEntry[];
  private readonly header: PoEntry | undefined;
  private readonly lineEnd: string;
  private readonly rule: PluralRule | undefined;

  constructor(
    private readonly document: string,
    private readonly options: CatalogueOptions,
  ) {
    this.entries = parsePo(document);
    this.header = this.entries.find(({ id, context }) => id.text === '' && !context);
    this.lineEnd = lineEndOf(document);
    if (this.entries.some((entry) => entry !== this.header && hasFinished(entry))) {
      checkSameLanguage(headerValue(this.header?.targets[0], 'Language'), options.targetLang);
    }
    this.rule = this.pluralRule();
  }

  rewrites(): Rewrite[] {
    const { header, lineEnd, rule } = this;
    const language = this.options.targetLang?.replaceAll('-', '_');
    const values: Record<string, string> = language ? { Language: language } : {};
    if (language && rule) values['Plural-Forms'] = rule.header;
    const rewrites = this.entries.flatMap((entry) =>
      entry === header
        ? [...this.withoutFuzzy(entry), ...headerEdits(entry.targets[0] as Field, values, lineEnd)]
        : this.fill(entry),
    );
    return header || this.entries.length === 0
      ? rewrites
      : [newHeader(values, lineEnd), ...rewrites];
  }

  /** The file's own rule stays if it is for the target language, or if finished plurals follow it. */
  private pluralRule(): PluralRule | undefined {
    const { targetLang } = this.options;
    const header = this.header?.targets[0];
    const isForTarget =
      !targetLang || baseLanguage(headerValue(header, 'Language')) === baseLanguage(targetLang);
    const isInUse = this.entries.some((entry) => entry.plural && hasFinished(entry));
    const own = isForTarget || isInUse ? parseRule(headerValue(header, 'Plural-Forms')) : undefined;
    return own ?? ruleOfLanguage(targetLang);
  }

  private fill(entry: PoEntry): Rewrite[] {
    const { targets } = entry;
    const forms = entry.plural ? this.pluralForms() : [undefined];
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
    const comments = [...this.draftComment(entry, forms.length), ...this.withoutFuzzy(entry)];
    return [whenFinished(this.document, [...comments, ...edits])];
  }

  private pluralForms(): number[][] {
    if (this.rule) return this.rule.numbers;
    throw unreadable(
      `The file has plurals, and gettext's rule for ${this.options.targetLang} is not known. ` +
        "Set Language and Plural-Forms in the file's header.",
    );
  }

  /** Keeps what a person wrote in the forms that are replaced or removed. */
  private draftComment(entry: PoEntry, forms: number): Rewrite[] {
    const drafts = entry.targets.flatMap((target, at) => {
      if (target.text === '' || (at < forms && isFinished(entry, target))) return [];
      return [`# msgstr${entry.plural ? `[${at}]` : ''} ${quote(target.text)}`];
    });
    if (drafts.length === 0) return [];
    const start = entry.comments[0]?.start ?? (entry.context ?? entry.id).keywordStart;
    const lines = ['# Machine translation. It replaced this draft:', ...drafts, ''];
    return [insertion(start, lines.join(this.lineEnd))];
  }

  private copyOfSource(
    entry: PoEntry,
    numbers: number[] | undefined,
  ): Omit<Rewrite, 'start' | 'end'> {
    const { id, plural = id } = entry;
    const source = numbers && takesSingular(numbers, id.text, plural.text) ? id : plural;
    const text = this.document.slice(source.start, source.end);
    const { text: label, accelerator } = withoutAccelerator(source.text);
    const message: Message = {
      start: 0,
      end: text.length,
      text: label,
      style: { lineBreak: this.lineEnd, accelerator },
      note: joinNotes(formNote(numbers), noteOf(entry)),
      dialect: dialectOf(flagsOf(entry)),
    };
    return { text, passages: [messageRewrite(message, this.options)] };
  }

  /** `msgfmt` would leave a fuzzy entry out, and Babel a whole file whose header is fuzzy. */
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

export function hasFinished(entry: PoEntry): boolean {
  return entry.targets.some((target) => isFinished(entry, target));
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

/** Its context, and the comments of programmers and translators. */
function noteOf({ comments, context }: PoEntry): string | undefined {
  const lines = comments
    .filter(({ text }) => /^#[.\s]/.test(text))
    .map(({ text }) => text.slice(2).trim());
  return joinNotes(context?.text, lines.join('\n'));
}
