import type { PdfDict } from '@libpdf/core';
import {
  areaOf,
  type Box,
  contains,
  frameOf,
  groupBy,
  grown,
  pointBox,
  heightOf,
  type Matrix,
  transform,
  union,
  widthOf,
} from '../geometry.js';
import { UNKNOWN } from '../syntax/source-font.js';
import { type Block, blocksOf } from './blocks.js';
import { type Drawing, type Glyph, isWhite, type Shape } from './drawing.js';
import type { Interpreter } from './interpreter.js';
import { findKept } from './kept.js';
import type { Surroundings } from './line-ends.js';
import { linesOf } from './lines.js';
import {
  type Adornment,
  type Annotation,
  annotationsOf,
  findAdornments,
  findLinks,
} from './markup.js';
import { inReadingOrder } from './reading-order.js';
import { Rows } from './rows.js';

/** The text of a page that runs at one angle. Its boxes are in the frame of that angle. */
export interface Frame extends Surroundings {
  angle: number;
  matrix: Matrix;
  paper: Box;
  /** In the order of reading. */
  blocks: Block[];
  adornments: Adornment[];
}

export interface Page extends Drawing {
  /** From 1. */
  number: number;
  dict: PdfDict;
  /** The one with the most text comes first. */
  frames: Frame[];
  annotations: Annotation[];
  /** Why its text cannot be read. It then has no frames. */
  fault?: 'scan' | 'encoding';
}

/** In points. */
const MARGINS = { least: 14, most: 90 };
/** Text along a curve has an angle for each letter. */
const MAX_FRAMES = 12;

export function readPage(interpreter: Interpreter, dict: PdfDict, number: number): Page {
  const drawing = interpreter.draw(dict);
  const visible = drawing.glyphs.filter(({ unread }) => !unread);
  const annotations = annotationsOf(interpreter.file, dict);
  const fault = faultOf(drawing, visible);
  const byAngle = [...groupBy(fault ? [] : visible, ({ angle }) => angle)];
  const frames = byAngle
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_FRAMES)
    .map(([angle, glyphs]) => readFrame(angle, glyphs, drawing, annotations));
  return { ...drawing, number, dict, frames, annotations, fault };
}

function readFrame(
  angle: number,
  glyphs: Glyph[],
  drawing: Drawing,
  annotations: Annotation[],
): Frame {
  const matrix = frameOf(angle);
  const paper = transform(drawing.box, matrix);
  const shapes =
    angle % 90
      ? []
      : seenShapes(drawing.shapes).map((shape) => ({ ...shape, ...transform(shape, matrix) }));
  const lines = linesOf(glyphs, shapes);
  const rows = new Rows(lines);
  findKept(lines);
  // A link's box is upright, so it says nothing of the slanting text that crosses it.
  if (angle % 90 === 0) findLinks(annotations, rows, matrix);
  const adornments = findAdornments(shapes, rows);
  const attached = new Set([
    ...adornments.map(({ shape }) => shape),
    ...lines.map(({ bullet }) => bullet),
  ]);
  const around = {
    shapes: shapes.filter((shape) => !attached.has(shape)),
    area: areaWithin(paper, union(lines)),
  };
  const isRightToLeft = lines.filter((line) => line.isRightToLeft).length > lines.length / 2;
  const blocks = inReadingOrder(blocksOf(lines, around), isRightToLeft);
  return { angle, matrix, paper, blocks, adornments, ...around };
}

/** Programs paint white behind text, which is no border unless it lies on a colour. */
function seenShapes(shapes: Shape[]): Shape[] {
  const isBlank = ({ paint }: Shape): boolean => paint !== undefined && isWhite(paint);
  const grounds = shapes.filter(
    (shape) => !isBlank(shape) && !shape.isOutline && Math.min(widthOf(shape), heightOf(shape)) > 8,
  );
  return shapes.filter(
    (shape) => !isBlank(shape) || grounds.some((ground) => contains(ground, shape, 2)),
  );
}

/** Where the text does not show a margin, it is taken to equal the one opposite. */
function areaWithin(paper: Box, text: Box): Box {
  const margin = (...sides: number[]): number => Math.max(MARGINS.least, Math.min(...sides));
  const x = margin(text.left - paper.left, paper.right - text.right, 0.25 * widthOf(paper));
  const y = margin(text.top - paper.top, paper.bottom - text.bottom, MARGINS.most);
  return union([
    text,
    { left: paper.left + x, top: paper.top + y, right: paper.right - x, bottom: paper.bottom - y },
  ]);
}

function faultOf({ glyphs, shapes, box }: Drawing, visible: Glyph[]): Page['fault'] {
  const printed = visible.filter(({ text, font }) => text !== ' ' && !font.isMath);
  const unknown = printed.filter(({ text }) => text === UNKNOWN).length;
  const letters = printed.filter(({ text }) => /\p{L}/u.test(text)).length;
  if (unknown > 3 && letters < Math.min(unknown, 200) && unknown > 0.3 * printed.length)
    return 'encoding';
  const pictured = shapes.reduce((sum, shape) => sum + (shape.paint ? 0 : areaOf(shape)), 0);
  const hidden = glyphs.length - visible.length;
  if (pictured > 0.5 * areaOf(box) && (letters === 0 || hidden > 5 * visible.length)) return 'scan';
  if (pictured > 0.85 * areaOf(box) && printed.every((glyph) => isStamp(glyph, box))) return 'scan';
  // Letters that were turned into outlines leave many small shapes.
  return letters === 0 && (hidden > 0 || shapes.length > 500) ? 'scan' : undefined;
}

/** Scanners and archives print a small line at the very edge of a page. */
function isStamp({ matrix, size }: Glyph, page: Box): boolean {
  const inner = grown(page, -0.08 * Math.min(widthOf(page), heightOf(page)));
  return size < 0.025 * heightOf(page) && !contains(inner, pointBox(0, 0, matrix));
}
