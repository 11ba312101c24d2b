import type { RequestFields, RequestOptions } from '../../../clients/typescript/index.js';
import { formatNamed } from '../../documents/formats/index.js';
import type { Glossaries } from './glossaries.js';
import { type Job, readInput } from './jobs.js';
import type { TranslateOptions } from './options.js';
import { sha256, TrackedOutput } from './tracked-output.js';

export interface RunSettings {
  options: TranslateOptions;
  glossaries: Glossaries;
  batch: boolean;
}

export interface PreparedJob {
  bytes: Buffer;
  /** Undefined for a batch's empty file, which needs no request. */
  fields: RequestFields | undefined;
  /** Only in a batch. */
  tracked: TrackedOutput | undefined;
}

/** Reads a job's source and makes its request. Undefined if its output is up to date. */
export async function prepare(job: Job, settings: RunSettings): Promise<PreparedJob | undefined> {
  const { options, glossaries, batch } = settings;
  const { charset, force = false } = options;
  const bytes = readInput(job);
  const glossary = glossaries.get(job.language);
  const shaping = shapingFields(job, options);
  const fingerprint = sha256(JSON.stringify([sha256(bytes), shaping, charset, glossary?.hash]));
  const tracked = batch ? new TrackedOutput(job.output, job.input, fingerprint, force) : undefined;
  if (tracked?.isUpToDate()) return undefined;
  if (batch && bytes.length === 0) return { bytes, tracked, fields: undefined };

  const fields: RequestFields = {
    ...shaping,
    ...(await inputOf(bytes, job, options)),
    format: job.format,
    glossaryId: glossary?.id,
    tag: options.tag,
    memory: options.memory === false ? false : undefined,
    deadlineMs: Math.round(options.deadline * 1000),
    fallback: 'source',
    // A batch can wait for its turn. Any other run is answered by its deadline.
    whenBusy: batch ? 'refuse' : 'queue',
  };
  return { bytes, tracked, fields };
}

/** What decides the translation. A change to their order would make every batch out of date. */
function shapingFields(job: Job, options: TranslateOptions): RequestOptions {
  return {
    format: job.format,
    sourceLang: options.from,
    targetLang: job.language,
    engine: options.engine,
    instruction: options.instruction,
    context: options.context,
    formality: options.formality,
    newlines: options.newlines,
    pack: job.inFolder && job.format !== 'text' ? undefined : options.pack,
    maxSegmentCharacters: options.maxSegmentCharacters,
    frontMatter: options.frontMatter?.split(','),
    anchors: options.anchors,
    damagedMarks: options.damagedMarks,
    keep: options.keep?.split(','),
  };
}

async function inputOf(
  file: Buffer,
  { format }: Job,
  { instruction, context, charset }: TranslateOptions,
): Promise<{ file: Buffer; charset?: string } | { text: string }> {
  if (formatNamed(format).zipped) return { file };
  if (instruction === undefined && context === undefined) return { file, charset };
  // A file's fields go into the URL. These can be too long for one, and proxies would log them.
  const { decode } = await import('../../documents/decode.js');
  return { text: decode(file, format, charset) };
}
