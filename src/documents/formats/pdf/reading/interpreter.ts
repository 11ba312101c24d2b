import { PdfDict, type PdfObject, PdfStream, PdfString } from '@libpdf/core';
import { MAX_INFLATED_BYTES } from '../../../../platform/limits.js';
import { damaged } from '../../../syntax/zip/refusals.js';
import {
  areaOf,
  type Box,
  boxOf,
  contains,
  heightOf,
  IDENTITY,
  intersection,
  matrixOf,
  multiply,
  pointBox,
  transform,
  widthOf,
} from '../geometry.js';
import {
  MAX_FORM_DEPTH,
  MAX_PAGE_FORMS,
  MAX_PAGE_GLYPHS,
  MAX_STREAM_BYTES,
  tooComplex,
} from '../limits.js';
import {
  isBytes,
  type Operand,
  type Operation,
  operationsOf,
  written,
} from '../syntax/operations.js';
import type { PdfFile } from '../syntax/pdf-file.js';
import { readable, SourceFont } from '../syntax/source-font.js';
import { textOfStream } from '../syntax/streams.js';
import type { Content, Drawing, Glyph, Paint, Shape, Show } from './drawing.js';
import { Path } from './path.js';
import { type GraphicsState, initialState, TextCursor } from './text-state.js';

const LETTER_PAGE = [0, 0, 612, 792];
const UNIT_SQUARE = boxOf([0, 0, 1, 1]);
/** More are a map or a chart, whose details do not matter to text. */
const MAX_SHAPES = 10_000;
const MASKS = ['SMask', 'Mask', 'ImageMask', 'SMaskInData'];
const TEXT_SETTINGS = {
  Tc: 'characterSpacing',
  Tw: 'wordSpacing',
  TL: 'leading',
  Ts: 'rise',
  Tr: 'renderingMode',
  w: 'lineWidth',
} as const;

/** Finds out what the pages of a file draw, and where. It runs no script and opens no picture. */
export class Interpreter {
  private readonly fonts = new Map<PdfDict, SourceFont>();
  readonly hiddenLayers: Set<PdfObject | undefined>;
  private inflated = 0;

  constructor(readonly file: PdfFile) {
    const layers = file.dict(file.dict(file.catalog, 'OCProperties'), 'D');
    this.hiddenLayers = new Set(file.list(layers, 'OFF').filter(Boolean));
  }

  draw(page: PdfDict): Drawing {
    const { file } = this;
    const [media = [], crop = []] = ['MediaBox', 'CropBox'].map((key) =>
      file.numbers(file.ownerOf(page, key), key),
    );
    const paper = boxOf(media.length === 4 ? media : LETTER_PAGE);
    const cropped = intersection(paper, boxOf(crop));
    const box = areaOf(cropped) > 0 ? cropped : paper;
    const contents = file.get(page, 'Contents');
    if (page.has('Contents') && !contents) throw damaged('the content of a page is missing');
    const canvas: Canvas = { glyphs: [], shapes: [], forms: 0, inflated: 0 };
    const sources = (contents instanceof PdfStream ? [contents] : file.items(contents)).map(
      (part) => {
        if (part instanceof PdfStream) return this.inflate(part, canvas);
        throw damaged('the content of a page is missing');
      },
    );
    const resources = file.dict(file.ownerOf(page, 'Resources'), 'Resources');
    const run = new Run(this, canvas, initialState(box), sources.join('\n'), resources, []);
    return { box, content: run.toEnd(), glyphs: canvas.glyphs, shapes: canvas.shapes };
  }

  inflate(stream: PdfStream, canvas: Canvas): string {
    const source = textOfStream(stream);
    canvas.inflated += source.length;
    this.inflated += source.length;
    if (canvas.inflated > MAX_STREAM_BYTES) throw tooComplex('a page draws too much');
    if (this.inflated > MAX_INFLATED_BYTES) throw tooComplex('its pages draw too much');
    return source;
  }

  font(object: PdfObject | undefined): SourceFont | undefined {
    const dict = this.file.resolve(object);
    if (!object || !(dict instanceof PdfDict)) return undefined;
    if (!this.fonts.has(dict)) this.fonts.set(dict, new SourceFont(this.file, object, dict));
    return this.fonts.get(dict);
  }
}

/** What a page has drawn so far. */
interface Canvas {
  glyphs: Glyph[];
  shapes: Shape[];
  forms: number;
  inflated: number;
}

interface MarkedContent {
  operation: Operation;
  firstGlyph: number;
  actualText: string | undefined;
  isHidden: boolean;
}

/** One pass through the operations of a page or a form. */
class Run {
  private readonly file: PdfFile;
  private readonly content: Content;
  private readonly saved: GraphicsState[] = [];
  private readonly marked: MarkedContent[] = [];
  private readonly cursor = new TextCursor();
  private path: Path | undefined;
  private clips = false;
  private isInText = false;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly canvas: Canvas,
    private state: GraphicsState,
    source: string,
    resources: PdfDict | undefined,
    private readonly outerForms: PdfStream[],
  ) {
    this.file = interpreter.file;
    const empty = { shows: [], forms: [], actualTexts: [], replacements: [], closing: '' };
    this.content = { source, resources, pictures: new Set(), ...empty };
  }

  toEnd(): Content {
    for (const operation of operationsOf(this.content.source)) this.perform(operation);
    const { isInText, marked, saved } = this;
    this.content.closing =
      ' ET'.repeat(Number(isInText)) + ' EMC'.repeat(marked.length) + ' Q'.repeat(saved.length);
    return this.content;
  }

  private perform(operation: Operation): void {
    const { operator, operands, start, end } = operation;
    const { state, cursor } = this;
    const numbers = operands.filter((operand) => typeof operand === 'number');
    const [first = 0, second = 0] = numbers;
    const name = typeof operands[0] === 'string' ? operands[0] : '';
    // prettier-ignore
    switch (operator) {
      case 'q':
        this.saved.push({ ...state });
        break;
      case 'Q':
        if (this.saved.length === 0) this.content.replacements.push({ start, end, text: '' });
        this.state = this.saved.pop() ?? state;
        break;
      case 'cm':
        state.matrix = multiply(matrixOf(numbers), state.matrix);
        break;
      case 'gs':
        return this.setParameters(this.file.dict(this.resources('ExtGState'), name));
      case 'g': case 'rg': case 'k': case 'cs': case 'sc': case 'scn':
        state.fill = this.paintOf(state.fill, operator, name, numbers);
        break;
      case 'G': case 'RG': case 'K': case 'CS': case 'SC': case 'SCN':
        state.stroke = this.paintOf(state.stroke, operator.toLowerCase(), name, numbers);
        break;
      case 'm': case 'l': case 'c': case 'v': case 'y': case 'h': case 're':
        return (this.path ??= new Path(start)).add(operator, numbers, state.matrix);
      case 'W': case 'W*':
        this.clips = true;
        break;
      case 'f': case 'F': case 'f*': case 'B': case 'B*': case 'b': case 'b*':
      case 'S': case 's': case 'n':
        return this.paintPath(operation);
      case 'Do':
        return this.drawObject(name, operation);
      case 'ID':
        return this.addPicture(operands.includes('IM') || operands.includes('ImageMask'));
      case 'BT': case 'ET':
        this.isInText = operator === 'BT';
        return cursor.moveTo(IDENTITY);
      case 'Tc': case 'Tw': case 'TL': case 'Ts': case 'Tr': case 'w':
        state[TEXT_SETTINGS[operator]] = first;
        break;
      case 'Tz':
        state.stretch = first / 100;
        break;
      case 'Tf':
        state.font = this.interpreter.font(this.resources('Font')?.get(name));
        state.fontSize = first;
        break;
      case 'Td': case 'TD':
        if (operator === 'TD') state.leading = -second;
        return cursor.nextLine(first, second);
      case 'Tm':
        return cursor.moveTo(matrixOf(numbers));
      case 'T*':
        return cursor.nextLine(0, -state.leading);
      case 'Tj': case 'TJ':
        return this.show(operation, operands.flat(), '');
      case "'": case '"':
        if (operator === '"') [state.wordSpacing, state.characterSpacing] = [first, second];
        cursor.nextLine(0, -state.leading);
        return this.show(operation, operands.slice(-1), `${written(state.wordSpacing)} Tw ${written(state.characterSpacing)} Tc T*`);
      case 'BMC': case 'BDC':
        return this.beginMarked(operation);
      case 'EMC':
        return this.endMarked();
    }
  }

  private resources(kind: string): PdfDict | undefined {
    return this.file.dict(this.content.resources, kind);
  }

  private setParameters(parameters: PdfDict | undefined): void {
    const { file, state } = this;
    const alpha = file.number(parameters, 'ca');
    if (alpha !== undefined) state.fill = { ...state.fill, alpha: alpha * state.groupAlpha };
    const blends = parameters?.has('BM') && file.name(parameters, 'BM') !== 'Normal';
    if (parameters?.has('SMask')) state.isMasked = file.dict(parameters, 'SMask') !== undefined;
    if (state.isMasked || blends) state.isOpaque = false;
  }

  /** Text that is filled with a pattern becomes black. */
  private paintOf(old: Paint, operator: string, name: string, components: number[]): Paint {
    if (operator === 'cs') {
      const space = this.resources('ColorSpace')?.get(name);
      return { components: [], space, alpha: old.alpha };
    }
    if (!operator.startsWith('sc')) return { components, alpha: old.alpha };
    return name ? { components: [0], alpha: old.alpha, isPattern: true } : { ...old, components };
  }

  private paintPath({ operator, end }: Operation): void {
    const { path, state, clips, content } = this;
    [this.path, this.clips] = [undefined, false];
    if (!path) return;
    if (operator !== 'n') {
      const isFilled = operator !== 'S' && operator !== 's';
      const lineWidth = state.lineWidth * Math.hypot(state.matrix[0], state.matrix[1]);
      const boxes = isFilled ? path.filled() : path.stroked(lineWidth);
      const isWhole = boxes.length === 1 && !clips;
      const whole = isWhole ? { content, start: path.start, end, matrix: state.matrix } : undefined;
      const paint = isFilled ? state.fill : state.stroke;
      const look = { paint, isOutline: !isFilled, isMasked: state.isMasked };
      for (const box of boxes) this.addShape({ ...box, ...look, path: whole });
      if (isFilled && !state.fill.isPattern && path.isRectangle) this.cover(path.box);
    }
    if (!clips) return;
    state.clip = intersection(state.clip, path.box);
    state.isOpaque &&= path.isRectangle;
  }

  private addShape(shape: Shape): void {
    const { shapes } = this.canvas;
    const seen = intersection(shape, this.state.clip);
    if (widthOf(seen) < 0 || heightOf(seen) < 0 || shape.paint?.alpha === 0) return;
    if (shapes.length < MAX_SHAPES) shapes.push({ ...shape, ...seen });
  }

  private addPicture(isMasked: boolean): void {
    const { matrix } = this.state;
    const box = transform(UNIT_SQUARE, matrix);
    if (!isMasked && matrix[0] * matrix[1] === 0) this.cover(box);
    this.addShape(box);
  }

  /** Text that is painted over must not come to light in its translation. */
  private cover(box: Box): void {
    const { isOpaque, fill, clip } = this.state;
    const seen = intersection(box, clip);
    if (!isOpaque || fill.alpha < 1 || Math.min(widthOf(seen), heightOf(seen)) < 4) return;
    if (this.canvas.shapes.length === MAX_SHAPES || this.marked.some((one) => one.isHidden)) return;
    for (const glyph of this.canvas.glyphs) {
      const { matrix, font, character } = glyph;
      if (!contains(seen, pointBox(character.width / 2, 0.1 * font.em, matrix))) continue;
      if (contains(seen, pointBox(character.width / 2, 0.5 * font.em, matrix))) {
        glyph.unread ??= 'unseen';
      }
    }
  }

  private drawObject(name: string, { start, end }: Operation): void {
    const { file, state, canvas, content, interpreter, outerForms } = this;
    const stream = file.stream(this.resources('XObject'), name);
    if (!stream) return;
    const isForm = file.name(stream, 'Subtype') === 'Form';
    const isHidden = interpreter.hiddenLayers.has(file.get(stream, 'OC'));
    if (!isForm || isHidden || this.marked.some((one) => one.isHidden)) {
      content.pictures.add(name);
      if (!isForm && !isHidden) this.addPicture(MASKS.some((key) => stream.has(key)));
      return;
    }
    if (outerForms.includes(stream)) throw damaged('a part of a page contains itself');
    if (outerForms.length >= MAX_FORM_DEPTH || ++canvas.forms > MAX_PAGE_FORMS) {
      throw tooComplex('a page draws too much');
    }
    const matrix = multiply(matrixOf(file.numbers(stream, 'Matrix')), state.matrix);
    const bounds = boxOf(file.numbers(stream, 'BBox'));
    const clip =
      areaOf(bounds) > 0 ? intersection(state.clip, transform(bounds, matrix)) : state.clip;
    const inner = {
      ...state,
      matrix,
      clip,
      groupAlpha: stream.has('Group') ? state.fill.alpha : state.groupAlpha,
    };
    const resources = file.dict(stream, 'Resources') ?? content.resources;
    const source = interpreter.inflate(stream, canvas);
    const run = new Run(interpreter, canvas, inner, source, resources, [...outerForms, stream]);
    content.forms.push({ start, end, name, stream, content: run.toEnd() });
  }

  private show({ start, end }: Operation, operands: Operand[], prefix: string): void {
    const { state, cursor } = this;
    const { glyphs } = this.canvas;
    const { font } = state;
    if (!font) return;
    const isHidden = this.marked.some((one) => one.isHidden);
    const items: Show['items'] = [];
    for (const operand of operands) {
      if (typeof operand === 'number') {
        cursor.skip(operand, state);
        items.push(operand);
      }
      if (!isBytes(operand)) continue;
      for (const character of font.read(operand.bytes)) {
        const glyph = cursor.place(character, font, state, glyphs.length);
        if (isHidden) glyph.unread = 'special';
        if (glyphs.push(glyph) > MAX_PAGE_GLYPHS) {
          throw tooComplex(`a page has more than ${MAX_PAGE_GLYPHS} characters`);
        }
        items.push(glyph);
      }
    }
    this.content.shows.push({ start, end, prefix, items });
  }

  private beginMarked(operation: Operation): void {
    const { file } = this;
    const [, properties] = operation.operands;
    const named =
      typeof properties === 'string'
        ? file.dict(this.resources('Properties'), properties)
        : undefined;
    const inline = Array.isArray(properties) ? properties : [];
    const value = inline[inline.indexOf('ActualText') + 1];
    const actualText = isBytes(value)
      ? new PdfString(Buffer.from(value.bytes, 'latin1')).asString()
      : file.text(named, 'ActualText');
    const isHidden = this.interpreter.hiddenLayers.has(named);
    if (this.marked.length > 1000) throw tooComplex('its marked content is nested too deeply');
    this.marked.push({ operation, firstGlyph: this.canvas.glyphs.length, actualText, isHidden });
  }

  private endMarked(): void {
    const marked = this.marked.pop();
    if (marked?.actualText === undefined) return;
    const glyphs = this.canvas.glyphs.slice(marked.firstGlyph);
    const { start, end } = marked.operation;
    this.content.actualTexts.push({ start, end, glyphs });
    // For a whole phrase, the glyphs' own text says better where each word is.
    if (glyphs.length > 4 || marked.actualText.length > 16 || marked.actualText === '') return;
    for (const [at, glyph] of glyphs.entries()) glyph.text = at ? '' : readable(marked.actualText);
  }
}
