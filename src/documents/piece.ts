import type { Delimiter, Place } from './layout.js';

/** A piece of an assembled document: its own text, an engine's, or a line end put into that. */
export interface Piece {
  kind: 'raw' | 'result' | 'wrap';
  text: string;
  place?: Place;
  delimiter?: Delimiter;
}
