import { formatNamed } from '../../documents/formats/index.js';
import { refinedFormat } from '../../documents/formats/refined-format.js';
import { termProblem } from '../../documents/terms/entries.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { invalidRequest } from '../../platform/errors.js';
import { MAX_KEPT_TERMS } from '../../platform/limits.js';
import type { Upload } from '../files/uploads.js';
import {
  DEFAULT_DEADLINE_MS,
  DEFAULT_REDUCE_CHARACTERS,
  DEFAULT_SEGMENT_CHARACTERS,
  type Fields,
  type Input,
} from '../submission.js';
import { listOf, type NewRequest, type ResumeOptions } from './request-fields.dto.js';

/** Fills in the defaults. A null field counts as left out. */
export function fieldsOf(given: NewRequest, upload?: Upload): Fields {
  const format = given.format ?? 'text';
  const reduce = given.reduce?.trim() ? given.reduce : undefined;
  const isAnswered = !given.targetLang;
  const isTask = isAnswered && Boolean(given.instruction?.trim() || given.schema);
  if (given.pack === 'document' && format !== 'text' && !isTask) {
    throw invalidRequest('pack "document" is for plain text. Send the file with format "text".');
  }
  if (given.only && (typeof given.text !== 'string' || given.pack === 'document')) {
    throw invalidRequest('only needs one string in text, and pack "paragraph".');
  }
  const { input, ...file } = upload ?? { input: inputOf(given) };
  return {
    input,
    ...file,
    only: given.only ?? undefined,
    frontMatter: listOf(given.frontMatter),
    anchors: given.anchors ?? undefined,
    damagedMarks: given.damagedMarks ?? undefined,
    format: refinedFormat(format, 'text' in input && input.text),
    columns: columnsOf(given.columns),
    schema: given.schema ?? undefined,
    reduce,
    sourceLang: canonicalLanguage(given.sourceLang ?? '') ?? null,
    targetLang: canonicalLanguage(given.targetLang ?? '') ?? null,
    engine: given.engine?.toLowerCase(),
    backupEngine: backupEngineOf(given),
    maxAmountMicros: maxAmountOf(given),
    params: given.params ?? {},
    // Only for the fingerprint, which must not depend on whether the caller waits.
    deadlineMs: given.deadlineMs ?? DEFAULT_DEADLINE_MS,
    maxSegmentCharacters:
      given.maxSegmentCharacters ??
      (reduce ? DEFAULT_REDUCE_CHARACTERS : DEFAULT_SEGMENT_CHARACTERS),
    newlines: given.newlines ?? 'split',
    // A row without an answer says so itself, so a file of rows is of use even if it is partial.
    fallback: given.fallback ?? (isAnswered && formatNamed(format).rows ? 'source' : 'none'),
    pack: (given.pack ?? (reduce && 'document')) === 'document' ? 'document' : undefined,
    instruction: given.instruction?.trim() ? given.instruction : undefined,
    context: given.context?.trim() ? given.context : undefined,
    formality: given.formality ?? undefined,
    keep: keptTerms(given.keep ?? []),
    glossaryIds: given.glossaryId ? [given.glossaryId.toLowerCase()] : undefined,
    memory: given.memory === false ? false : undefined,
    tag: given.tag || undefined,
  };
}

/** Here null is not the same as leaving it out. A query can send it only as text. */
export function backupEngineOf({ backupEngine }: ResumeOptions): string | null | undefined {
  if (backupEngine === undefined) return undefined;
  return ['', 'null'].includes(backupEngine ?? '') ? null : backupEngine?.toLowerCase();
}

/** Only a single string is a comma list, so a name in an array may have commas. */
function columnsOf(given: string | string[] | undefined): string[] | undefined {
  const list = typeof given === 'string' ? given.split(',') : (given ?? []);
  const names = new Set(list.map((name) => name.trim()).filter(Boolean));
  return names.size > 0 ? [...names] : undefined;
}

export function maxAmountOf({ maxAmountMicros }: ResumeOptions): string | undefined {
  return maxAmountMicros == null ? undefined : String(BigInt(maxAmountMicros));
}

function keptTerms(given: string | string[]): string[] | undefined {
  const list = typeof given === 'string' ? given.split(',', 2 * MAX_KEPT_TERMS) : given;
  const terms = list.map((term) => term.trim());
  if (terms.filter(Boolean).length > MAX_KEPT_TERMS || list.length >= 2 * MAX_KEPT_TERMS) {
    throw invalidRequest(`keep takes up to ${MAX_KEPT_TERMS} terms. Put more into a glossary.`);
  }
  for (const [at, term] of terms.entries()) {
    const problem = term && termProblem(term);
    if (problem) throw invalidRequest(`keep[${at}] ${problem}.`);
  }
  return terms.some(Boolean) ? terms.filter(Boolean) : undefined;
}

function inputOf({ text, segments, format }: NewRequest): Input {
  if (format && formatNamed(format).binary) {
    throw invalidRequest(`Send a ${format} file as the body itself, with the fields in the query.`);
  }
  if (text != null && segments == null) return { text };
  if (segments != null && text == null) return { segments };
  throw invalidRequest('Send exactly one of text and segments.');
}
