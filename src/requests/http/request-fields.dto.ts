import { PickType } from '@nestjs/swagger';
import { IsIn } from 'class-validator';
import { MAX_LANGUAGE_LENGTH } from '../../database/columns.js';
import { countCharacters } from '../../documents/characters.js';
import {
  ANCHOR_MODES,
  NEWLINE_MODES,
  type NewlineMode,
  PACK_MODES,
  type PackMode,
} from '../../documents/document.js';
import { type Format, FORMATS } from '../../documents/formats/index.js';
import { isRanges, MAX_RANGES, type Range } from '../../documents/splitting/ranges.js';
import { FORMALITIES, type JsonSchema } from '../../engines/engine.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { Optional } from '../../platform/http/parameters.js';
import { MAX_SEGMENT_CHARACTERS, MAX_TAG_CHARACTERS } from '../../platform/limits.js';
import { isId, IsMicros, IsWholeNumber, MustBe } from '../../platform/rules.js';
import { parseList } from '../../platform/settings/env.js';
import { MIN_RETENTION_MS, WHEN_BUSY, type WhenBusy } from '../../platform/settings/settings.js';
import { TEXT_SCHEMA } from '../reading/view.dto.js';
import { type Fallback, FALLBACKS } from '../request.entity.js';
import {
  DAMAGED_MARKS,
  DEFAULT_DEADLINE_MS,
  DEFAULT_SEGMENT_CHARACTERS,
  MAX_ASYNC_DEADLINE_MS,
  MAX_DEADLINE_MS,
  MAX_GUIDANCE_CHARACTERS,
  MAX_RETENTION_MS,
  MIN_DEADLINE_MS,
} from '../submission.js';

const MAX_PARAMS_CHARACTERS = 8192;
const MAX_PARAMS_DEPTH = 32;
const MAX_NAMES_CHARACTERS = 8000;

const IsLanguage = MustBe(
  'a BCP 47 language tag, such as "en" or "pt-BR"',
  (value) =>
    typeof value === 'string' &&
    value.length <= MAX_LANGUAGE_LENGTH &&
    (canonicalLanguage(value)?.length ?? Infinity) <= MAX_LANGUAGE_LENGTH,
);

const IsGuidance = MustBe(
  `a string of valid Unicode, with at most ${MAX_GUIDANCE_CHARACTERS} characters`,
  (value) => isText(value, MAX_GUIDANCE_CHARACTERS),
);

function isText(value: unknown, characters: number): boolean {
  if (typeof value !== 'string' || value.length > 2 * characters) return false;
  return value.isWellFormed() && countCharacters(value) <= characters;
}

/** Names as an array, or as a comma list, which is all that a form or a query can send. */
export const IsNames = MustBe(
  `a list of names, of at most ${MAX_NAMES_CHARACTERS} characters in all`,
  (value) =>
    (typeof value === 'string' || isStrings(value)) && String(value).length <= MAX_NAMES_CHARACTERS,
);

export function listOf(names: string | string[] | undefined): string[] | undefined {
  return parseList(String(names ?? ''));
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => isShallow(child, depth - 1));
}

function isParams(value: unknown): boolean {
  if (typeof value !== 'object' || Array.isArray(value)) return false;
  return (
    isShallow(value, MAX_PARAMS_DEPTH) && JSON.stringify(value).length <= MAX_PARAMS_CHARACTERS
  );
}

/** The fields that can also stand in the query string, when the body is a file. */
export class RequestOptions {
  @Optional({ enum: FORMATS, default: 'text' })
  @IsIn(FORMATS)
  format?: Format;

  @Optional({ description: 'Detected if left out.' })
  @IsLanguage
  sourceLang?: string;

  @Optional({ description: '`http` and `module` engines need no languages.' })
  @IsLanguage
  targetLang?: string;

  @Optional({ description: 'By default, the first available one that takes the languages.' })
  @MustBe("an engine's name", (value) => typeof value === 'string' && value.length <= 64)
  engine?: string;

  @Optional({
    type: String,
    nullable: true,
    description:
      "Takes what `engine` cannot finish in time. By default, the operator's choice. Null for none.",
  })
  @MustBe("an engine's name, or null", (value) => typeof value === 'string' && value.length <= 64)
  backupEngine?: string | null;

  @Optional({
    type: String,
    description:
      'The most that it is billed, with its continuations. It runs the first segments that fit.',
  })
  @IsMicros
  maxAmountMicros?: string;

  @Optional({ description: 'Guides the translation. Without `targetLang`, it is the task.' })
  @IsGuidance
  instruction?: string;

  @Optional({ description: 'Informs the work, if the engine takes it. Not translated.' })
  @IsGuidance
  context?: string;

  @Optional({
    type: Object,
    additionalProperties: true,
    description: "A JSON Schema that each of a task's answers must fit.",
  })
  @MustBe(
    `a JSON Schema: an object of at most ${MAX_GUIDANCE_CHARACTERS} characters`,
    (value) => isParams(value) && isText(JSON.stringify(value), MAX_GUIDANCE_CHARACTERS),
  )
  schema?: JsonSchema;

  @Optional({ description: "An instruction that combines a task's answers into one `text`." })
  @IsGuidance
  reduce?: string;

  @Optional({
    type: [String],
    description:
      'For `csv` and `jsonl`: the cells to translate, or those that a task reads. In a query, a comma list.',
  })
  @IsNames
  columns?: string | string[];

  @Optional({ enum: FORMALITIES })
  @IsIn(FORMALITIES)
  formality?: (typeof FORMALITIES)[number];

  @Optional({ type: Object, additionalProperties: true, description: 'Passed to the engine.' })
  @MustBe(
    `a JSON object of at most ${MAX_PARAMS_CHARACTERS} characters and ${MAX_PARAMS_DEPTH} levels`,
    isParams,
  )
  params?: Record<string, unknown>;

  @Optional({
    default: DEFAULT_DEADLINE_MS,
    minimum: MIN_DEADLINE_MS,
    maximum: MAX_ASYNC_DEADLINE_MS,
    description: `At most ${MAX_DEADLINE_MS} for a caller that waits. An hour by default for one that does not.`,
  })
  @IsWholeNumber(MIN_DEADLINE_MS, MAX_ASYNC_DEADLINE_MS)
  deadlineMs?: number;

  @Optional({
    minimum: MIN_RETENTION_MS,
    maximum: MAX_RETENTION_MS,
    description: 'How long it stays readable once it has closed.',
  })
  @IsWholeNumber(MIN_RETENTION_MS, MAX_RETENTION_MS)
  retentionMs?: number;

  @Optional({ default: DEFAULT_SEGMENT_CHARACTERS, minimum: 10, maximum: MAX_SEGMENT_CHARACTERS })
  @IsWholeNumber(10, MAX_SEGMENT_CHARACTERS)
  maxSegmentCharacters?: number;

  @Optional({
    enum: NEWLINE_MODES,
    default: 'split',
    description:
      'Whether a line end ends a segment (`split`), never does (`join`), or does unless the line was plainly wrapped (`auto`).',
  })
  @IsIn(NEWLINE_MODES)
  newlines?: NewlineMode;

  @Optional({
    enum: PACK_MODES,
    default: 'paragraph',
    description: 'With `document`, a segment of plain text is filled across lines and paragraphs.',
  })
  @IsIn(PACK_MODES)
  pack?: PackMode;

  @Optional({
    type: [String],
    description: 'The keys of front matter to translate. In a query, a comma list.',
  })
  @IsNames
  frontMatter?: string | string[];

  @Optional({
    enum: ANCHOR_MODES,
    description:
      'How a translated heading keeps its old id. Without it, those that the page links to keep theirs, as `html`.',
  })
  @IsIn(ANCHOR_MODES)
  anchors?: (typeof ANCHOR_MODES)[number];

  @Optional({
    enum: DAMAGED_MARKS,
    description:
      'With `simplify`, the default for Office files, e-books and PDF, the last attempt is kept in plainer formatting.',
  })
  @IsIn(DAMAGED_MARKS)
  damagedMarks?: (typeof DAMAGED_MARKS)[number];

  @Optional({
    enum: FALLBACKS,
    default: 'none',
    description:
      'With `source`, the unfinished parts of `text` stay as they came. That is the default for a task on rows.',
  })
  @IsIn(FALLBACKS)
  fallback?: Fallback;

  @Optional({
    enum: WHEN_BUSY,
    description: 'With `refuse`, a request that the work ahead would make late gets a 503.',
  })
  @IsIn(WHEN_BUSY)
  whenBusy?: WhenBusy;

  @Optional({
    type: [String],
    description: 'Terms that stay as they are. In a query, a comma list.',
  })
  @MustBe('a list of terms', (value) => typeof value === 'string' || isStrings(value))
  keep?: string | string[];

  @Optional({ format: 'uuid', description: 'Its source language is the default `sourceLang`.' })
  @MustBe("a glossary's id", (value) => typeof value === 'string' && isId(value.toLowerCase()))
  glossaryId?: string;

  @Optional({
    default: true,
    description: "With false, the account's memory is not read or written.",
  })
  @MustBe('true or false', (value) => typeof value === 'boolean')
  memory?: boolean;

  @Optional({ description: 'Goes into its record, and usage has a total for each.' })
  @MustBe(`a string of valid Unicode, with at most ${MAX_TAG_CHARACTERS} characters`, (value) =>
    isText(value, MAX_TAG_CHARACTERS),
  )
  tag?: string;
}

/** `engine`, `backupEngine` and `fallback` are by default those of the request that is resumed. */
export class ResumeOptions extends PickType(RequestOptions, [
  'deadlineMs',
  'retentionMs',
  'engine',
  'backupEngine',
  'maxAmountMicros',
  'fallback',
  'whenBusy',
]) {}

export class NewRequest extends RequestOptions {
  @Optional({ ...TEXT_SCHEMA, description: 'Split, processed and put together again.' })
  @MustBe(
    'a string or an array of strings',
    (value) => typeof value === 'string' || isStrings(value),
  )
  text?: string | string[];

  @Optional({ type: [String], description: 'Instead of `text`: each goes to the engine as it is.' })
  @MustBe('an array of at least one string', (value) => isStrings(value) && value.length > 0)
  segments?: string[];

  @Optional({
    type: 'array',
    items: { type: 'array', items: { type: 'integer' }, minItems: 2, maxItems: 2 },
    description:
      'Ranges of `text`, as `[start, end]` in UTF-16 units. Only the paragraphs and strings that they touch are processed and billed.',
  })
  @MustBe(`an ascending list of up to ${MAX_RANGES} [start, end] pairs`, isRanges)
  only?: Range[];
}
