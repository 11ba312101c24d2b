import type { RequestFields, RequestOptions } from '../../../clients/typescript/index.js';
import { hintsOf } from '../../documents/charsets/charsets.js';
import { formatNamed } from '../../documents/formats/index.js';
import { MAX_DEADLINE_MS } from '../../requests/submission.js';
import type { Glossaries } from './glossaries.js';
import { type Job, readInput } from './jobs.js';
import { hashOfBlocks } from './large/blocks.js';
import { isLarge } from './large/is-large.js';
import type { LargeFile } from './large/large-file.js';
import { isCatalogue, isMergeable } from './merge/formats.js';
import type { OutputMerge } from './merge/output-merge.js';
import { formatOfResult, type TranslateOptions } from './options.js';
import { sha256 } from './output-state.js';
import { TrackedOutput } from './tracked-output.js';

export interface RunSettings {
  options: TranslateOptions;
  glossaries: Glossaries;
  bulk: boolean;
}

export interface PreparedJob {
  bytes: Buffer;
  isUpToDate?: boolean;
  /** Undefined if no request is needed, as for a bulk run's empty file. */
  fields?: RequestFields;
  tracked: TrackedOutput;
  /** Makes the output, with a record for the next run. */
  merge?: OutputMerge;
  /** Instead of `fields`, for a file that takes many requests. `bytes` is then empty. */
  large?: LargeFile;
}

/** Reads a job's source and makes its request. */
export async function prepare(job: Job, settings: RunSettings): Promise<PreparedJob> {
  const { options, glossaries, bulk } = settings;
  const { charset, force = false } = options;
  const inParts = !options.as && isLarge(job, options);
  const bytes = inParts ? Buffer.alloc(0) : readInput(job);
  const glossary = glossaries.get(job.language);
  const shaping = shapingFields(job, options);
  const content = inParts ? hashOfBlocks(job) : sha256(bytes);
  const hashWith = (engine: string | undefined): string =>
    sha256(
      JSON.stringify([content, { ...shaping, engine, as: options.as }, charset, glossary?.hash]),
    );
  const work = {
    fingerprint: hashWith(options.engine),
    anyEngine: hashWith(undefined),
    options: sha256(JSON.stringify([shaping, charset, glossary?.hash])),
  };
  const readOnly = Boolean(options.check || options.estimate);
  const tracked = new TrackedOutput(job, work, { bulk, force, readOnly });
  const upToDate = { bytes, tracked, isUpToDate: true };
  let merge: OutputMerge | undefined;
  if (bulk && bytes.length > 0 && !options.as && canMerge(job, shaping)) {
    // A catalogue may have lost a key.
    if (tracked.isAsRecorded({ editsMatter: isCatalogue(job.format) })) return upToDate;
    merge = new (await import('./merge/output-merge.js')).OutputMerge(job, bytes, tracked, options);
    if (merge.start() === 'nothing') return upToDate;
  }
  const { text, only, size } = merge?.request ?? {};
  if (text !== undefined) tracked.mergeWith(only);
  else if (tracked.isUpToDate()) return upToDate;
  if (size === 0 || (bulk && bytes.length === 0 && !inParts)) return { bytes, tracked, merge };

  const common: RequestOptions = {
    ...shaping,
    glossaryId: glossary?.id,
    tag: options.tag,
    backupEngine: options.backupEngine === 'none' ? null : options.backupEngine,
    maxAmountMicros: options.maxAmountMicros?.toString(),
    memory: options.memory === false ? false : undefined,
    deadlineMs: options.deadline ? Math.round(options.deadline * 1000) : MAX_DEADLINE_MS,
    fallback: 'source',
    // Waiting for its turn is free, but a single file with a deadline must be answered by then.
    whenBusy: options.deadline && !bulk ? 'queue' : 'refuse',
  };
  if (inParts) {
    const { LargeFile } = await import('./large/large-file.js');
    const anyEngine = JSON.stringify([{ ...shaping, engine: undefined }, glossary?.hash]);
    return { bytes, tracked, large: new LargeFile(job, common, options, anyEngine) };
  }
  const input = text === undefined ? await inputOf(bytes, job, options) : { text, only };
  return { bytes, tracked, fields: { ...common, ...input, format: job.format }, merge };
}

/** A task's answers, and segments that run across paragraphs, do not follow the source's paragraphs. */
function canMerge({ format, language }: Job, { pack }: RequestOptions): boolean {
  return isMergeable(format) && language !== undefined && pack !== 'document';
}

/** What decides the translation. A change to their order would make every bulk run out of date. */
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
    pack: job.inFolder && formatOfResult(job.format, options) !== 'text' ? undefined : options.pack,
    maxSegmentCharacters: options.maxSegmentCharacters,
    frontMatter: options.frontMatter?.split(','),
    anchors: options.anchors,
    damagedMarks: options.damagedMarks,
    keep: options.keep?.split(','),
    columns: formatNamed(job.format).rows && options.columns,
    schema: options.schema,
    reduce: options.reduce,
  };
}

async function inputOf(
  file: Buffer,
  { format, language }: Job,
  { instruction, context, schema, charset, from }: TranslateOptions,
): Promise<{ file: Buffer; charset?: string } | { text: string }> {
  if (formatNamed(format).binary) return { file };
  if ((instruction ?? context ?? schema) === undefined) return { file, charset };
  // A file's fields go into the URL. These can be too long for one, and proxies would log them.
  const { decode } = await import('../../documents/charsets/decode.js');
  return {
    text: decode(
      file,
      format,
      hintsOf(format, { charset, sourceLang: from, targetLang: language }),
    ),
  };
}
