import { baseLanguage } from '../scripts.js';

export interface SheetLanguages {
  sourceLang: string;
  targetLang: string;
}

export interface TermColumns {
  source: number;
  target: number;
}

const SOURCE = /^(?:(?:source|src|original)(?:[ -]?(?:terms?|text|word))?|terms?|from)$/;
const TARGET = /^(?:(?:target|tgt|translated)(?:[ -]?(?:terms?|text|word))?|translations?|to)$/;
const LANGUAGE_COLUMNS = [/^source[ -]?lang(?:uage)?$/, /^target[ -]?lang(?:uage)?$/];
const MAX_COLUMNS = 1000;

type Test = (name: string) => boolean;

/** Understands the header of a sheet of terms, for one pair of languages. */
export class HeaderReader {
  /** For the source and the target: whether a name is that very language, and whether it would serve. */
  private readonly sides: { isExact: Test; serves: Test }[];

  constructor({ sourceLang, targetLang }: SheetLanguages) {
    const displays = ['en', sourceLang, targetLang].map(
      (locale) => new Intl.DisplayNames(locale, { type: 'language', languageDisplay: 'standard' }),
    );
    const namesOf = (code: string): string[] =>
      [code, ...displays.map((display) => display.of(code) ?? code)].map(nameOf);
    this.sides = [sourceLang, targetLang].map((tag) => {
      const [exact, plain] = [namesOf(tag), namesOf(baseLanguage(tag))];
      // Any region serves a plain language, but "pt-PT" does not serve "pt-BR".
      const withoutRegion = (name: string): string =>
        tag === baseLanguage(tag)
          ? withoutRemark(name).replace(/^([a-z]{2,3})-[a-z]{2}$/, '$1')
          : name;
      return {
        isExact: (name) => exact.includes(name),
        serves: (name) => exact.includes(name) || plain.includes(withoutRegion(name)),
      };
    });
  }

  /** The columns of the terms, if this row names them: by their role, or by their language. */
  columnsOf(cells: string[]): TermColumns | undefined {
    const names = cells.slice(0, MAX_COLUMNS).map(nameOf);
    const [source = -1, target = -1] = this.sides.map(({ isExact, serves }, side) => {
      const hasRole: Test = (name) => (side === 0 ? SOURCE : TARGET).test(withoutRemark(name));
      return [isExact, hasRole, serves].map((test) => names.findIndex(test)).find((at) => at >= 0);
    });
    return source >= 0 && target >= 0 && source !== target ? { source, target } : undefined;
  }

  /** The columns in which each row names its source and target language. One that is absent is -1. */
  languageColumnsOf(header: string[]): number[] {
    return LANGUAGE_COLUMNS.map((role) => header.findIndex((cell) => role.test(nameOf(cell))));
  }

  isForOtherPair(cells: string[], languageColumns: number[]): boolean {
    return this.sides.some(({ serves }, side) => {
      const language = cells[languageColumns[side] ?? -1];
      return !!language && !serves(nameOf(language));
    });
  }
}

function nameOf(cell: string): string {
  return cell.slice(0, 100).toLowerCase().replaceAll('_', '-');
}

/** "Source (English)" and "Spanish [es]". */
function withoutRemark(name: string): string {
  return name.replace(/ ?[([].*|:$/, '');
}
