import { closingTag, parseTag, splitAtMarks } from '../../documents/marks.js';

/** Inline markup: the marks `<x2>` and `</x2>`. */
export interface Span {
  open: string;
  close: string;
}

/** Text that Apertium never sees. The stream has its number. */
export interface Held {
  text: string;
  /** The spans around it, outermost first. */
  path: Span[];
  spaceBefore: boolean;
  spaceAfter: boolean;
}

/** Starts the made-up word that takes a mark's place in the sentence, as in `xqz7z`. */
export const STAND_IN = 'xqz';

/** Apertium gets only what it needs for grammar: letters, digits and common punctuation. */
const LETTER = String.raw`(?![\p{Extended_Pictographic}\u{10000}-\u{10ffff}])\p{L}\p{M}*`;
const DIGIT = String.raw`[0-9](?!\p{M})`;
const JOINER = String.raw`(?<=\p{L})[’·\u00ad\u200c](?=\p{L})`;
const PROSE = `(?!${STAND_IN})(?:${LETTER}|${DIGIT}|${JOINER}|[.,;:!?¿¡()%'\\-।؟،])`;
/** No language has such words, and the analyser's time grows with the square of their length. */
const OVERLONG = String.raw`(?<!\S)\S{200,}`;
const PIECE = new RegExp(
  String.raw`(?<space> (?!\s))|\s+|${OVERLONG}|(?<prose>(?:${PROSE})+)|(?:(?!${PROSE})\S)+`,
  'giu',
);

/**
 * - `fluent`: spans become word-bound blanks, which follow their words, provided that they nest.
 * - `rigid`: all marks and line breaks stand in the sentence as words, so no phrase crosses them.
 */
export function encode(text: string, manner: 'fluent' | 'rigid'): Encoded {
  const parts = splitAtMarks(text);
  const encoded = new Encoded();
  const bind = manner === 'fluent' && nests(parts);
  parts.forEach((part, at) => {
    if (at % 2 === 1) {
      const { side } = parseTag(part);
      if (!bind || side === 'single') encoded.addStandIn(part);
      else if (side === 'close') encoded.closeSpan();
      else encoded.openSpan(part);
    } else if (bind && part.trim() === '' && parts[at + 1] === closingTag(parts[at - 1] ?? '')) {
      // A span without words would have nothing to follow.
      encoded.addBlank(part);
    } else {
      encoded.addText(part, manner === 'rigid');
    }
  });
  return encoded;
}

function nests(parts: string[]): boolean {
  const expected: string[] = [];
  for (const mark of parts.filter((_, at) => at % 2 === 1)) {
    const { side } = parseTag(mark);
    if (side === 'open') expected.push(closingTag(mark));
    else if (side === 'close' && expected.pop() !== mark) return false;
  }
  return expected.length === 0;
}

/** A segment in Apertium's stream format, with what is needed to read the output. */
export class Encoded {
  stream = '';
  /** The segment without its spans. */
  plain = '';
  readonly held: Held[] = [];
  /** For each span's number, the span with those around it, outermost first. */
  readonly paths: Span[][] = [];
  private readonly openSpans: number[] = [];
  private previous: Held | 'space' | 'prose' = 'prose';

  openSpan(mark: string): void {
    const path = [...this.path(), { open: mark, close: closingTag(mark) }];
    this.openSpans.push(this.paths.push(path) - 1);
  }

  closeSpan(): void {
    this.openSpans.pop();
  }

  addText(text: string, rigidLines: boolean): void {
    for (const { 0: piece, groups } of text.matchAll(PIECE)) {
      if (groups?.space) this.addSpace();
      else if (groups?.prose) this.addProse(piece);
      else if (rigidLines && /[\r\n]/.test(piece)) this.addStandIn(piece);
      else this.addBlank(piece);
    }
  }

  /** A blank keeps its place between words, and rules match across it. */
  addBlank(text: string): void {
    this.stream += `[${this.hold(text)}]`;
  }

  addStandIn(text: string): void {
    this.stream += `[]${STAND_IN}${this.hold(text)}z[]`;
  }

  private addSpace(): void {
    if (this.previous === 'space') return this.addBlank(' ');
    if (this.previous !== 'prose') this.previous.spaceAfter = true;
    this.stream += ' ';
    this.plain += ' ';
    this.previous = 'space';
  }

  private addProse(prose: string): void {
    // In "<x1/>'s car" the ending is dropped, and the next word must not take its place.
    if (typeof this.previous === 'object' && /^'s\b/.test(prose)) this.previous.spaceAfter = true;
    const span = this.openSpans.at(-1);
    // Dictionaries have composed letters.
    const words = prose.normalize();
    this.stream += span === undefined ? words : `[[${span}]]${words}[[/]]`;
    this.plain += words;
    this.previous = 'prose';
  }

  private hold(text: string): number {
    const spaceBefore = this.previous === 'space';
    this.previous = { text, path: this.path(), spaceBefore, spaceAfter: false };
    this.plain += text;
    return this.held.push(this.previous) - 1;
  }

  private path(): Span[] {
    return this.paths[this.openSpans.at(-1) ?? -1] ?? [];
  }
}
