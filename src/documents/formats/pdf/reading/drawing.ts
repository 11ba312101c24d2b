import type { PdfDict, PdfObject, PdfStream } from '@libpdf/core';
import type { Span } from '../../../passage.js';
import type { Box, Matrix } from '../geometry.js';
import type { Character, SourceFont } from '../syntax/source-font.js';

/** How far a line's letters reach from its baseline, in multiples of their size. */
export const ASCENT = 0.75;
export const DESCENT = 0.21;

export interface Paint {
  components: number[];
  /** Without it, the number of components tells grey, RGB and CMYK apart. */
  space?: PdfObject;
  alpha: number;
  isPattern?: true;
}

/** A line under or through text, or a colour behind it. It is measured from the baseline. */
export interface Decoration {
  paint: Paint;
  top: number;
  bottom: number;
}

export interface Link {
  annotation: PdfDict;
  /** The same for links that lead to the same place. */
  target: string;
}

/** One character on a page. Its box is in the frame of its angle. */
export interface Glyph extends Box {
  text: string;
  baseline: number;
  size: number;
  angle: number;
  font: SourceFont;
  character: Character;
  paint: Paint;
  /** It is outlined or slanted by the page, and not by its font. */
  isThickened: boolean;
  isSlanted: boolean;
  /** Puts the glyph of a font of size 1 on the page. */
  matrix: Matrix;
  /** The number in a `TJ` that moves as far as the glyph does. */
  skip: number;
  /** Its position among the page's glyphs. */
  order: number;
  /**
   * `unseen` text is painted over, cut off, or invisible as OCR writes it. `special` text is in a layer
   * that is switched off, is mirrored or serves as a mask. Neither is read.
   */
  unread: 'unseen' | 'special' | undefined;
  spaceBefore: boolean;
  /** It is part of a formula or of code, or is a sign or a page number. */
  isKept: boolean;
  isErased: boolean;
  /** It is a space after that glyph, or a second print of it, and is erased with it. */
  follows?: Glyph;
  link?: Link;
  decorations?: Decoration[];
}

/** A picture, or a part of a path. */
export interface Shape extends Box {
  /** A picture has none. */
  paint?: Paint;
  /** It is stroked, and not filled. */
  isOutline?: boolean;
  /** It shows only through a soft mask. */
  isMasked?: boolean;
  /** Given if it is a whole path, which can be moved or erased. */
  path?: PaintedPath;
}

export interface PaintedPath extends Span {
  content: Content;
  matrix: Matrix;
}

export interface Replacement extends Span {
  text: string;
}

/** An operation that shows text. */
export interface Show extends Span {
  /** What it does besides, as operations. */
  prefix: string;
  items: (Glyph | number)[];
}

/** The operations of a page, or of one use of a form, with the places at which they can change. */
export interface Content {
  source: string;
  resources: PdfDict | undefined;
  shows: Show[];
  forms: (Span & { name: string; stream: PdfStream; content: Content })[];
  /** The names of the pictures that it draws. */
  pictures: Set<string>;
  /** Marked content that has its text a second time, for searching and copying. */
  actualTexts: (Span & { glyphs: Glyph[] })[];
  replacements: Replacement[];
  /** The operations that close what it leaves open. */
  closing: string;
}

/** All that a page draws. Boxes other than glyphs' are in the page's own coordinates. */
export interface Drawing {
  box: Box;
  content: Content;
  glyphs: Glyph[];
  shapes: Shape[];
}

export function paintKey({ components, alpha }: Paint): string {
  const isBlack = components.every((value, at) => (at === 3 ? value > 0.99 : value < 0.01));
  return `${isBlack ? 0 : components.join()}/${alpha}`;
}

export function isWhite({ components, space }: Paint): boolean {
  if (components.length === 4) return components.every((value) => value === 0);
  return (components.length === 3 || !space) && components.every((value) => value === 1);
}
