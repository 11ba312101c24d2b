import { IDEOGRAPHIC } from '../../../scripts.js';
import {
  type Box,
  centreOf,
  heightOf,
  isNear,
  overlapX,
  overlapY,
  union,
  widthOf,
} from '../geometry.js';
import { type Glyph, paintKey, type Shape } from './drawing.js';
import { orderOf } from './fragments.js';
import type { Line } from './lines.js';
import type { Rows } from './rows.js';

/** What the lines at one angle lie among. */
export interface Surroundings {
  shapes: Shape[];
  /** The page, without its margins. */
  area: Box;
}

export const ENDS_SENTENCE = /[.!?:;。！？：؟][\p{Pe}\p{Pf}"'\d\s]{0,8}$/u;
export const STARTS_LOWER = /^[\p{Ps}\p{Pi}"']?\p{Ll}/u;
/** Narrower lines are more often labels and cells than parts of a paragraph. */
export const COLUMN_WIDTH = 12;

/** The end of a line in a column of lines. It tells a line that was wrapped from one that was ended. */
export class LineEnd {
  private readonly above: Line;
  private readonly below: Line;
  private readonly near: Line[];
  private readonly size: number;
  private readonly indent: number;
  private readonly isWide: boolean;
  /** Both lines are centred, or are flush at their ends alone. */
  private readonly isRaggedAtStart: boolean;
  /** The upper line ends where others do. */
  private readonly isJustified: boolean;
  /** The upper line has no full stop. */
  private readonly isOpen: boolean;
  private readonly isMidSentence: boolean;
  /** The width that the next word would have needed, and what the longest line near by leaves. */
  private readonly needed: number;
  private readonly slack: number;

  /** `at` is the position of the lower line. */
  constructor(
    private readonly column: Line[],
    private readonly at: number,
    private readonly rows: Rows<Line>,
    private readonly around: Surroundings,
  ) {
    const [above, below] = column.slice(at - 1, at + 1) as [Line, Line];
    const near = column.slice(Math.max(0, at - 4), at + 4);
    const { size } = below;
    [this.above, this.below, this.near, this.size] = [above, below, near, size];
    this.indent = (startOf(below) - startOf(above)) / size;
    this.isWide = widthOf(above) > COLUMN_WIDTH * size;
    this.isOpen = !ENDS_SENTENCE.test(above.text) || /\d\.\d+$/.test(above.text);
    this.isMidSentence = this.isOpen && STARTS_LOWER.test(below.text) && /\S[ -]/.test(above.text);
    const shift = Math.abs(this.indent);
    this.isRaggedAtStart =
      (shift > 0.15 && isNear(centreOf(above), centreOf(below), 0.15 * size)) ||
      (shift > (this.isWide ? 4 : 0.15) && isNear(endOf(above), endOf(below), 0.1 * size));
    const reach = this.isRaggedAtStart ? widthOf : endOf;
    this.needed = firstWordWidth(below) + 0.3 * size;
    this.slack = Math.max(...near.map(reach)) - reach(above);
    const even = near.filter(
      (one) => one !== above && isNear(endOf(one), endOf(above), 0.03 * size),
    );
    this.isJustified =
      this.isWide &&
      !this.isRaggedAtStart &&
      this.slack < size &&
      even.some(({ text }) => text.length !== above.text.length);
  }

  /** `length` is the number of lines that the paragraph has so far. */
  isWrapped(length: number): boolean {
    if (this.above.leader.length > 0 || isCode(this.above) || isCode(this.below)) return false;
    if (this.startsItem() || this.isSpacedApart() || this.changesLook()) return false;
    return !this.isIndented(length) && this.isFull(length) && !this.areCells();
  }

  private startsItem(): boolean {
    const { below, near, isOpen } = this;
    if (!below.marking) return false;
    if (below.marking === 'bullet' || !isOpen) return true;
    if (near.some((one) => one !== below && one.marking)) return true;
    // A sentence can end in a number, at the start of a line.
    return below.marking === 'set off' && !(this.isJustified && Math.abs(this.indent) < 0.1);
  }

  private isSpacedApart(): boolean {
    const { column, at, size } = this;
    const leadingAt = (index: number): number =>
      (column[index]?.baseline ?? Infinity) - (column[index - 1]?.baseline ?? -Infinity);
    const [own, least] = [leadingAt(at), Math.min(leadingAt(at - 1), leadingAt(at + 1))];
    // A raised or lowered letter can push two lines of a paragraph apart.
    const runsOn = this.isMidSentence || (this.isOpen && this.isWide && this.slack < this.needed);
    if (own > least + (runsOn ? 0.45 : 0.2) * size) return true;
    const isDoubleSpaced = this.near.some(({ text }) => STARTS_LOWER.test(text));
    return own > 1.75 * size && !isDoubleSpaced && !(runsOn && IDEOGRAPHIC.test(this.above.text));
  }

  /** A heading or a label differs from the text below it. */
  private changesLook(): boolean {
    const [first, last, next] = [
      lookOf(this.above, 0),
      lookOf(this.above, -1),
      lookOf(this.below, 0),
    ];
    if (!last || !next || last === next || this.isMidSentence) return false;
    return !this.isOpen || (first === last && !this.isJustified);
  }

  /** Only the first line of a paragraph starts elsewhere than the rest, unless a picture is beside it. */
  private isIndented(length: number): boolean {
    const { indent, isMidSentence } = this;
    if (Math.abs(indent) < 0.6 || this.isRaggedAtStart) return false;
    if (length > 1) return !(isMidSentence && this.isWide);
    if (Math.abs(indent) > 6) return !isMidSentence;
    return indent > 0 && !this.isOpen && !this.above.marking && !this.isJustified;
  }

  /** Whether the next word would not have fitted. */
  private isFull(length: number): boolean {
    const { above, below, near, size, needed, slack, isWide, isMidSentence } = this;
    if (this.isJustified) return true;
    const isAtLimit = (): boolean => this.room() < needed + (isWide ? 2 : 1.2) * size;
    if (!isWide) {
      if (slack > needed + size) return false;
      return isMidSentence ? !this.areRows() || isAtLimit() : !this.areRows() && isAtLimit();
    }
    if (isMidSentence) return slack < needed + 0.25 * widthOf(above) || isAtLimit();
    if (slack > needed + 0.5 * size) return false;
    // The longest line always looks full, so something else must show where the column ends.
    const widest = Math.max(...near.map(widthOf));
    const full = near.filter((one) => widthOf(one) > 0.88 * widest);
    if (full.length >= 3 && full.some(({ text }) => !/^[\p{Lu}\d]/u.test(text))) return true;
    if (STARTS_LOWER.test(below.text)) return true;
    return (this.isOpen && (this.isRaggedAtStart || length > 1)) || isAtLimit();
  }

  /** Both lines have neighbours, as the rows of a table without rules do. */
  private areRows(): boolean {
    const [upper = 0, lower = 0] = [this.above, this.below].map(
      (line) => this.cellsBeside(line).length,
    );
    return upper > 0 && lower > 0.67 * upper;
  }

  /** The rest of a row is drawn between the two lines. A bare number may only count the lines. */
  private areCells(): boolean {
    const { above, below } = this;
    const [upper, lower] = [this.cellsBeside(above), this.cellsBeside(below)];
    const isBetween = (one: Line): boolean =>
      orderOf(one) > orderOf(above) && orderOf(one) < orderOf(below) && !/^\d+$/.test(one.text);
    return upper.length > 0 && lower.length > 0 && [...upper, ...lower].some(isBetween);
  }

  private cellsBeside(line: Line): Line[] {
    return this.rows
      .around(line, 0.1 * line.size)
      .filter((one) => one !== line && widthOf(one) < COLUMN_WIDTH * one.size);
  }

  /** The free distance from the upper line to the next things, on the sides at which it is ragged. */
  private room(): number {
    const { above: line, around } = this;
    const others = [
      around.area,
      ...this.rows.around(line, 2 * line.size).filter((one) => overlapX(one, line) < 0),
      ...around.shapes.filter((shape) => overlapY(shape, line) > 0.3 * heightOf(line)),
    ];
    let [left, right] = [Infinity, Infinity];
    for (const edge of others.flatMap((box) => [box.left, box.right])) {
      if (edge > line.right - 0.5) right = Math.min(right, edge - line.right);
      if (edge < line.left + 0.5) left = Math.min(left, line.left - edge);
    }
    return this.isRaggedAtStart ? left + right : line.isRightToLeft ? left : right;
  }
}

/** Along the direction of reading. */
const startOf = (line: Line): number => (line.isRightToLeft ? -line.right : line.left);
const endOf = (line: Line): number => (line.isRightToLeft ? -line.left : line.right);

function firstWordWidth({ glyphs }: Line): number {
  const end = glyphs.findIndex(
    ({ spaceBefore, text }, at) => at > 0 && (spaceBefore || IDEOGRAPHIC.test(text)),
  );
  return widthOf(union(end < 0 ? glyphs : glyphs.slice(0, end)));
}

function isCode({ glyphs }: Line): boolean {
  return glyphs.every(({ isKept }) => isKept) && glyphs.length > 12;
}

/** Of the first or last letter, or else digit. */
function lookOf({ glyphs }: Line, at: 0 | -1): string | undefined {
  const only = (kind: RegExp): Glyph[] =>
    glyphs.filter((one) => !one.isKept && kind.test(one.text));
  const glyph = only(/\p{L}/u).at(at) ?? only(/\d/).at(at);
  return (
    glyph &&
    [glyph.font.isBold || glyph.isThickened, glyph.font.isItalic, paintKey(glyph.paint)].join()
  );
}
