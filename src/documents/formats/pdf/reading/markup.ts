import { PdfDict, PdfRef, PdfString, type PdfObject, PdfArray } from '@libpdf/core';
import {
  type Box,
  boxOf,
  centreOf,
  heightOf,
  isNear,
  type Matrix,
  transform,
} from '../geometry.js';
import type { PdfFile } from '../syntax/pdf-file.js';
import { type Glyph, isWhite, type Link, type Shape } from './drawing.js';
import type { Line } from './lines.js';
import type { Rows } from './rows.js';

/** A link or a form field on a page. */
export interface Annotation {
  box: Box;
  link: Link | undefined;
  /** The glyphs that it lies on, if it is a link in the text. */
  glyphs: Glyph[];
}

/** An underline, a highlight or the bar of a fraction, which belongs to some glyphs. */
export interface Adornment {
  shape: Shape;
  glyphs: Glyph[];
}

export function annotationsOf(file: PdfFile, page: PdfDict): Annotation[] {
  return file.list(page, 'Annots').flatMap((annotation) => {
    if (!(annotation instanceof PdfDict)) return [];
    const type = file.name(annotation, 'Subtype');
    if (type !== 'Link' && type !== 'Widget' && type !== 'FreeText') return [];
    const action = file.dict(annotation, 'A');
    const place = file.get(action, 'URI') ?? file.get(action, 'D') ?? file.get(annotation, 'Dest');
    const target = place ? keyOf(place) : file.numbers(annotation, 'Rect').join();
    const link = type === 'Link' ? { annotation, target } : undefined;
    return [{ box: boxOf(file.numbers(annotation, 'Rect')), link, glyphs: [] }];
  });
}

/**
 * Gives glyphs their links. A link that is much higher than its text is a button, and stays. One that
 * is much lower belongs to other text, which a watermark crosses.
 */
export function findLinks(annotations: Annotation[], rows: Rows<Line>, frame: Matrix): void {
  for (const annotation of annotations) {
    const box = transform(annotation.box, frame);
    if (!annotation.link) continue;
    for (const line of rows.between(box.top + 0.3 * heightOf(box), box.bottom + 1.5)) {
      if (heightOf(box) > 2.2 * line.size || heightOf(box) < 0.5 * line.size) continue;
      for (const glyph of within(line, box)) {
        glyph.link = annotation.link;
        annotation.glyphs.push(glyph);
      }
    }
  }
}

/** Finds the shapes that start and end with some glyphs, and notes them on those glyphs. */
export function findAdornments(shapes: Shape[], rows: Rows<Line>): Adornment[] {
  return shapes.flatMap((shape) => {
    const { paint, path } = shape;
    if (!paint || !path || heightOf(shape) > 60 || isWhite(paint) || paint.isPattern) return [];
    for (const line of rows.between(shape.top - 8, shape.bottom + 12)) {
      const { size, baseline } = line;
      const [top, bottom] = [(shape.top - baseline) / size, (shape.bottom - baseline) / size];
      const isRule = bottom - top < 0.13 && top > -0.95 && top < 0.24;
      const isHighlight =
        top < -0.6 && top > -1.25 && bottom > 0 && bottom < 0.55 && !shape.isOutline;
      const glyphs = isRule || isHighlight ? within(line, shape) : [];
      const [first] = glyphs;
      if (!first && isRule && top > -0.15 && readAsUnderscore(shape, line))
        return [{ shape, glyphs: line.glyphs }];
      if (!first) continue;
      const left = Math.min(...glyphs.map((glyph) => glyph.left));
      const right = Math.max(...glyphs.map((glyph) => glyph.right));
      if (!isNear(left, shape.left, 0.33 * size) || !isNear(right, shape.right, 0.33 * size))
        continue;
      // Only a root sign has a bar above the letters. Any other rule there is the line above's.
      if (isRule && top < -0.45 && !glyphs.some(({ font }) => font.isMath)) continue;
      // A blurred shadow goes with its words. Drawn again without its mask, it would be a box.
      if (!shape.isMasked)
        for (const glyph of glyphs) (glyph.decorations ??= []).push({ paint, top, bottom });
      return [{ shape, glyphs }];
    }
    return [];
  });
}

/** TeX draws an underscore as a short rule between two letters. */
function readAsUnderscore(rule: Box, { glyphs, size }: Line): boolean {
  const at = glyphs.findIndex(({ left }) => left > rule.left);
  const [before, after] = [glyphs[at - 1], glyphs[at]];
  if (!before || !after || before.isKept || after.left - before.right > 0.8 * size) return false;
  before.text += '_';
  after.spaceBefore = false;
  return true;
}

function within({ glyphs, left, right }: Line, box: Box): Glyph[] {
  if (box.right < left || box.left > right) return [];
  return glyphs.filter((glyph) => centreOf(glyph) >= box.left && centreOf(glyph) <= box.right);
}

function keyOf(place: PdfObject): string {
  if (place instanceof PdfArray) return place.toArray().map(keyOf).join();
  if (place instanceof PdfRef) return `${place.objectNumber} R`;
  if (place instanceof PdfString) return place.asString();
  return 'value' in place ? String(place.value) : '';
}
