import { tooLarge } from '../../document.js';

/** A document to read. Offsets into it count UTF-16 units from its start. */
export type XmlSource = string | XmlStream;

/** Short strings die young, before the collector has moved them. */
export const PIECE_LENGTH = 16 * 1024;
/** More than the largest tree, with what the scanner reads ahead. */
const MAX_HELD_LENGTH = 20_000_000;

/** A document that is read once, from its start. Only what has not been released is in memory. */
export class XmlStream {
  private readonly unread: Iterator<string, undefined>;
  private readonly held: { start: number; text: string }[] = [];
  private released = 0;
  private end = 0;

  /** Each call of `pieces` starts the document anew. */
  constructor(readonly pieces: () => Iterable<string>) {
    this.unread = joined(pieces(), PIECE_LENGTH);
  }

  /** Nothing before this offset will be asked for. */
  release(offset: number): void {
    this.released = offset;
  }

  slice(start: number, end: number): string {
    if (start < this.released) throw new Error(`The XML at ${start} has been released.`);
    while (this.end < end && this.readPiece());
    let text = '';
    for (let at = this.held.length - 1, piece; (piece = this.held[at]); at--) {
      if (piece.start >= end) continue;
      text = piece.text.slice(Math.max(0, start - piece.start), end - piece.start) + text;
      if (piece.start <= start) break;
    }
    return detached(text);
  }

  /** A range of any length, which is released as it is read. */
  *take(start: number, end = Infinity): Generator<string> {
    this.release(start);
    while (start < end && (start < this.end || this.readPiece())) {
      if (start >= this.end) continue;
      yield this.slice(start, (start = Math.min(end, this.end)));
      this.release(start);
    }
  }

  private readPiece(): boolean {
    const { value: text } = this.unread.next();
    if (text === undefined) return false;
    this.held.push({ start: this.end, text });
    this.end += text.length;
    while ((this.held[1]?.start ?? Infinity) <= this.released) this.held.shift();
    if (this.end - this.released <= MAX_HELD_LENGTH) return true;
    throw tooLarge(
      `One paragraph, text, tag or comment has more than ${MAX_HELD_LENGTH} characters, the limit.`,
    );
  }
}

/** The same text in pieces of at least this length, but for the last. */
export function* joined(pieces: Iterable<string>, length: number): Generator<string, undefined> {
  let text = '';
  for (const piece of pieces) {
    if ((text += piece).length < length) continue;
    yield text;
    text = '';
  }
  if (text !== '') yield text;
}

/** In V8 a slice keeps all of the string that it was cut from in memory. This copy does not. */
export function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

export function lineAt(xml: XmlSource, offset: number): number {
  let [line, previous] = [1, ''];
  for (const piece of typeof xml === 'string' ? [xml] : xml.pieces()) {
    const start = previous === '\r' && piece.startsWith('\n') ? 1 : 0;
    line += piece.slice(start, offset).match(/\r\n?|\n/g)?.length ?? 0;
    previous = piece.at(-1) ?? previous;
    if ((offset -= piece.length) <= 0) break;
  }
  return line;
}
