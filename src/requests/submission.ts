import type { Policy } from '../billing/policy.js';
import type { NewlineMode, ReadOptions } from '../documents/document.js';
import type { Format } from '../documents/formats/index.js';
import type { Range } from '../documents/splitting/ranges.js';
import { Needs } from '../engines/catalog/features.js';
import type { WhenBusy } from '../platform/settings/settings.js';
import type { Preflight } from './admission/preflight.js';
import type { RequestSnapshot } from './reading/view.js';
import type { Fallback } from './request.entity.js';

export const DEFAULT_DEADLINE_MS = 30_000;
export const MIN_DEADLINE_MS = 100;
export const MAX_DEADLINE_MS = 300_000;
export const DEFAULT_ASYNC_DEADLINE_MS = 3_600_000;
export const MAX_ASYNC_DEADLINE_MS = 24 * 3_600_000;
export const MAX_RETENTION_MS = 7 * 24 * 3_600_000;
export const DEFAULT_SEGMENT_CHARACTERS = 500;
/** With `reduce`. It leaves room for the answer in a context of 4,096 tokens. */
export const DEFAULT_REDUCE_CHARACTERS = 8000;
/** Of each of `instruction`, `context`, `schema` and `reduce`. */
export const MAX_GUIDANCE_CHARACTERS = 8000;

export type Input = { text: string | string[] } | { segments: string[] } | { file: Buffer };

export const DAMAGED_MARKS = ['fail', 'simplify'] as const;

/**
 * A request's fields, parsed, with their defaults. Languages are canonical tags. Their hash is
 * stored for an idempotency key, so a new field must be undefined when it is left out.
 */
export interface Fields
  extends Needs, Pick<ReadOptions, 'frontMatter' | 'anchors' | 'xml' | 'columns'> {
  input: Input;
  format: Format;
  sourceLang: string | null;
  /** A compatible route has detected `sourceLang`: its caller named none. */
  sourceIsDetected?: true;

  engine: string | undefined;
  maxAmountMicros?: string;
  /** Null for none. Left out, it is that of the engine's setting. */
  backupEngine?: string | null;
  params: Record<string, unknown>;
  deadlineMs: number;
  maxSegmentCharacters: number;
  newlines: NewlineMode;
  pack?: 'document';
  reduce?: string;
  only?: Range[];
  damagedMarks?: (typeof DAMAGED_MARKS)[number];
  /** The result, as a file, needs a byte order mark. It is no part of the hash. */
  bom?: boolean;
  fallback: Fallback;
  keep?: string[];
  /** Several only on DeepL's routes. */
  glossaryIds?: string[];
  memory?: false;
  tag?: string;
}

/** How a caller wants to be served, whatever the work is. */
export interface ServingOptions {
  policy: Policy;
  async: boolean;
  whenBusy: WhenBusy;
  /** The stored deadline counts this from admission, for the processes that hold no connection. */
  deadlineMs: number;
  /** When the caller must be answered, on this process's monotonic clock. */
  deadline: number;
  retentionMs?: number;
}

/** A request as any route hands it in. */
export interface Submission extends ServingOptions {
  fields: Fields;
  idempotencyKey: string | undefined;
  preflight?: Preflight;
  /** The hash of the secret that opens its result, for a file on a compatible route. */
  fileKey?: Buffer;
}

/** Asks for what the closed request `firstId` lacks. */
export interface Resumption extends ServingOptions {
  firstId: string;
  engine: string | undefined;
  backupEngine?: string | null;
  maxAmountMicros?: string;
  fallback: Fallback | undefined;
}

export interface AdmittedRequest {
  id: string;
  segments: number;
  /** On this process's monotonic clock. */
  deadline: number;
  /** It was admitted earlier, under the same idempotency key or as a resume of the same request. */
  joined: boolean;
  /** The usual time of its engine's calls, if it needs one. */
  callMs?: number;
  /** What was just stored, for a caller who does not wait. */
  stored?: RequestSnapshot;
}
