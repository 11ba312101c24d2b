import { type Box, IDENTITY, type Matrix, multiply, translation } from '../geometry.js';
import type { Character, SourceFont } from '../syntax/source-font.js';
import { ASCENT, DESCENT, type Glyph, type Paint } from './drawing.js';

/** What `q` saves, as far as it matters for text. */
export interface GraphicsState {
  matrix: Matrix;
  clip: Box;
  /** What is painted now hides what lies below: no mask, blending or curved clip is in force. */
  isOpaque: boolean;
  isMasked: boolean;
  /** Of the transparency groups that are being drawn. */
  groupAlpha: number;
  fill: Paint;
  stroke: Paint;
  lineWidth: number;
  font: SourceFont | undefined;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
  renderingMode: number;
}

const MODES = { stroke: 1, fillAndStroke: 2, invisible: 3 };

export function initialState(clip: Box): GraphicsState {
  const black = { components: [0], alpha: 1 };
  const spacing = { characterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 };
  const text = { font: undefined, fontSize: 0, renderingMode: 0, ...spacing };
  return {
    matrix: IDENTITY,
    clip,
    isOpaque: true,
    isMasked: false,
    groupAlpha: 1,
    fill: black,
    stroke: black,
    lineWidth: 1,
    ...text,
  };
}

/** Where the next glyph goes. */
export class TextCursor {
  private lineMatrix = IDENTITY;
  /** From the start of the line. */
  private x = 0;
  private y = 0;

  moveTo(matrix: Matrix): void {
    this.lineMatrix = matrix;
    this.x = this.y = 0;
  }

  nextLine(x: number, y: number): void {
    this.moveTo(multiply(translation(x, y), this.lineMatrix));
  }

  /** Does what a number in a `TJ` does. */
  skip(thousandths: number, { font, fontSize, stretch }: GraphicsState): void {
    const distance = (-thousandths / 1000) * fontSize;
    if (font?.isVertical) this.y += distance;
    else this.x += distance * stretch;
  }

  place(character: Character, font: SourceFont, state: GraphicsState, order: number): Glyph {
    const { fontSize, renderingMode: mode, clip } = state;
    const own: Matrix = [fontSize * state.stretch, 0, 0, fontSize, this.x, this.y + state.rise];
    const matrix = multiply(multiply(own, this.lineMatrix), state.matrix);
    const spacing = state.characterSpacing + (character.hex === '20' ? state.wordSpacing : 0);
    const skip = -1000 * ((font.isVertical ? -1 : character.width) + spacing / (fontSize || 1));
    this.skip(skip, state);

    const { 0: a, 1: b, 2: c, 3: d, 4: x, 5: y } = matrix;
    const alongX = font.isVertical ? -c : a;
    const alongY = font.isVertical ? -d : b;
    const length = Math.sqrt(alongX ** 2 + alongY ** 2);
    const height = (a * d - b * c) / length;
    const size = Math.abs(height) * font.em;
    const angle = (Math.round((Math.atan2(alongY, alongX) * 180) / Math.PI) + 360) % 360;
    const cos = Math.cos((angle * Math.PI) / 180);
    const sin = Math.sin((angle * Math.PI) / 180);
    const left = x * cos + y * sin;
    const baseline = x * sin - y * cos + (font.isVertical ? 0.3 * size : 0);
    const isCutOff =
      x < clip.left - size || x > clip.right + 1 || y < clip.top - size / 2 || y > clip.bottom + 1;
    // What is painted after text that clips shows only through its letters.
    if (mode > MODES.invisible) state.isOpaque = false;
    const isOdd = !(size > 0.5) || (height < 0 && font.em === 1) || mode > MODES.invisible;
    const isInvisible = mode === MODES.invisible || (state.fill.alpha === 0 && mode === 0);
    return {
      text: character.text,
      left,
      top: baseline - ASCENT * size,
      right: left + (font.isVertical ? 1 : character.width) * length,
      bottom: baseline + DESCENT * size,
      baseline,
      size,
      angle,
      font,
      character,
      paint: mode === MODES.stroke ? state.stroke : state.fill,
      isThickened: mode === MODES.fillAndStroke,
      isSlanted: Math.abs(a * c + b * d) > 0.15 * Math.abs(a * d - b * c),
      matrix,
      skip,
      order,
      unread: isInvisible ? 'unseen' : isOdd ? 'special' : isCutOff ? 'unseen' : undefined,
      spaceBefore: false,
      isKept: false,
      isErased: false,
      follows: undefined,
      link: undefined,
      decorations: undefined,
    };
  }
}
