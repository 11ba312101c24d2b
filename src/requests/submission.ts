import type { Fallback, Policy } from '../database/entities/request.entity.js';
import type { NewlineMode } from '../documents/document.js';
import type { Format } from '../documents/formats/index.js';
import type { RequestSnapshot } from './reading/view.js';

export const DEFAULT_DEADLINE_MS = 30_000;
export const MIN_DEADLINE_MS = 100;
export const MAX_DEADLINE_MS = 300_000;
export const MAX_ASYNC_DEADLINE_MS = 3_600_000;
export const DEFAULT_SEGMENT_CHARACTERS = 500;

export type Input = { text: string | string[] } | { segments: string[] };

/** A request's fields, parsed, with their defaults. Languages are canonical tags. */
export interface Fields {
  input: Input;
  format: Format;
  sourceLang: string | null;
  targetLang: string | null;
  engine: string | undefined;
  params: Record<string, unknown>;
  deadlineMs: number;
  maxSegmentCharacters: number;
  newlines: NewlineMode;
  fallback: Fallback;
}

/** A request as any route hands it in. */
export interface Submission {
  fields: Fields;
  policy: Policy;
  async: boolean;
  idempotencyKey: string | undefined;
}

/** An admitted request. */
export interface AdmittedRequest {
  id: string;
  segments: number;
  /** On this process's monotonic clock. */
  deadline: number;
  /** It was admitted earlier, under the same idempotency key. */
  joined: boolean;
  /** What was just stored, for a caller who does not wait. */
  stored?: RequestSnapshot;
}
