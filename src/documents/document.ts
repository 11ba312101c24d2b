import { DomainError } from '../platform/errors.js';

export const NEWLINE_MODES = ['split', 'join'] as const;
export type NewlineMode = (typeof NEWLINE_MODES)[number];

export const PACK_MODES = ['paragraph', 'document'] as const;
export type PackMode = (typeof PACK_MODES)[number];

export interface SegmentText {
  /** What the engine receives. */
  source: string;
  /** What the marks in `source` stand for, serialised. Null when there are none. */
  marks: string | null;
}

export interface SplitSegment extends SegmentText {
  /** Billable code points: placeholders as written, without markup. */
  characters: number;
  /** The position in an array input, or null for a string. */
  item: number | null;
}

export interface SplitDocument {
  segments: SplitSegment[];
  /** Everything between the segments, serialised. It is stored, so its format is versioned. */
  layout: string;
}

/** A document is refused. The message says why, and what to do about it. */
export class DocumentError extends DomainError {
  declare readonly code: 'unreadable_document' | 'too_large' | 'unsupported_media_type';
}
