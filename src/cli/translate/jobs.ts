import { type BigIntStats, readFileSync, statSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { formatNamed } from '../../documents/formats/index.js';
import { orFail, UsageError } from '../failure.js';
import { holdsAllLanguages, isCatalogue } from './merge/formats.js';
import { formatOfResult, STDIO, type TranslateOptions } from './options.js';
import { describeOrphans } from './orphans.js';
import { checkWritable } from './output-file.js';
import { usualPlace } from './platforms.js';
import { assertReviewable, reviewPath } from './review-files.js';
import { findSources, type Found, type Source } from './sources.js';
import { checkTemplate, fillTemplate, isTemplate } from './template.js';
import { isOfUnfinishedCommand } from './tracked-output.js';

export const FILES_AT_ONCE = 4;

/** One source in one language. */
export interface Job extends Source {
  output: string;
  /** Undefined for a task. */
  language: string | undefined;
  /** The content of a pipe, which can be read only once. */
  piped?: Buffer;
}

export interface Plan extends Pick<Found, 'skipped'> {
  jobs: Job[];
  /** A folder, several languages or a template. Only a bulk run keeps state beside its outputs. */
  bulk: boolean;
  /** A line for each translation whose source is gone. */
  orphans: string[];
}

/** Checks every path before the first file is sent, since a translation is billed even if it is lost. */
export async function planJobs(inputs: string[], options: TranslateOptions): Promise<Plan> {
  const { to: languages = [undefined], output, outputDir } = options;
  const { sources, hasFolder, skipped } = findSources(inputs, options);
  const bulk = hasFolder || languages.length > 1 || isTemplate(output ?? '');
  const toFiles = bulk || inputs.length > 1 || outputDir !== undefined;
  if (toFiles && inputs.includes(STDIO)) {
    throw new UsageError(
      'Standard input goes alone, to standard output or to --output, and in one language.',
    );
  }
  if (options.check && !bulk) {
    throw new UsageError(
      "--check needs a run that keeps state: a folder, several languages, or a template such as '{lang}.json' in --output.",
    );
  }
  // For a file that is alone, the refusal comes later and lists its columns.
  const table = sources.find(({ format }) => formatNamed(format).rows);
  if (table && !options.columns && sources.length > 1) {
    throw new UsageError(`${table.input} is a file of rows. Name its columns in --columns.`);
  }
  if (output !== undefined && bulk) checkTemplate(output, languages.length);
  if (output !== undefined && toFiles && !isTemplate(output)) {
    throw new UsageError(
      "--output takes one file. For several, use --output-dir, or a template such as 'i18n/{lang}/{path}'.",
    );
  }

  const jobs = withoutOutputs(
    sources.flatMap((source) =>
      languages.map((language) => ({
        ...source,
        language,
        output: toFiles ? outputOf(source, options, bulk, language) : (output ?? STDIO),
      })),
    ),
  );
  assertDistinct(jobs, options);
  assertReviewable(jobs, options);
  if (!options.check && (bulk || !options.estimate)) checkOutputs(jobs, bulk, options);
  const orphans = describeOrphans(inputs, options);
  return { jobs: await withPipesRead(jobs), bulk, skipped, orphans };
}

export function nameOf({ input, language }: Job, { to = [] }: TranslateOptions): string {
  if (input === STDIO) return 'standard input';
  return to.length > 1 ? `${input} (${language})` : input;
}

function outputOf(
  source: Source,
  options: TranslateOptions,
  bulk: boolean,
  lang = 'result',
): string {
  const { input, path, format } = source;
  const { output, outputDir, as } = options;
  if (output !== undefined) return fillTemplate(output, as ? reviewPath(path, as) : path, lang);
  if (as) return reviewPath(outputDir === undefined ? input : join(outputDir, path), as, lang);
  if (bulk && options.to && holdsAllLanguages(format))
    return outputDir === undefined ? input : join(outputDir, path);
  const { base, sibling } =
    formatOfResult(format, options) === format
      ? usualPlace(input, format, lang)
      : { base: `${parse(input).name}.${lang}.txt`, sibling: undefined };
  if (outputDir === undefined) return join(dirname(input), sibling ? `../${sibling}` : '', base);
  return join(outputDir, sibling ? join(dirname(dirname(path)), sibling) : dirname(path), base);
}

/** A folder's file that lies where another's translation goes is no source, whoever wrote it. */
function withoutOutputs(jobs: Job[]): Job[] {
  const outputs = new Set(jobs.map(({ output }) => resolve(output)));
  return jobs.filter(({ input, output, inFolder }) => {
    const overwritesItself = resolve(input) === resolve(output);
    return !inFolder || overwritesItself || !outputs.has(resolve(input));
  });
}

function assertDistinct(jobs: Job[], { as }: TranslateOptions): void {
  const inputOf = new Map<string, string>();
  for (const { input, output, format } of jobs) {
    const other = inputOf.get(resolve(output));
    if (other !== undefined && !(other === input && holdsAllLanguages(format) && !as)) {
      throw new UsageError(`Two inputs would go to ${output}. They are ${other} and ${input}.`);
    }
    inputOf.set(resolve(output), input);
  }
}

function checkOutputs(jobs: Job[], bulk: boolean, options: TranslateOptions): void {
  const { force = false } = options;
  const files = jobs.filter(({ input }) => input !== STDIO);
  const inputs = new Set(files.map(({ input }) => identityOf(statSync(input, { bigint: true }))));
  for (const { input, output, format, language } of jobs) {
    if (
      output === STDIO &&
      process.stdout.isTTY &&
      options.as !== 'xliff' &&
      formatNamed(formatOfResult(format, options)).binary
    ) {
      throw new UsageError(`A ${format} file cannot be shown. Give --output or --output-dir.`);
    }
    const stats = output === STDIO ? undefined : checkWritable(output);
    if (stats === undefined) continue;
    if (stats.isDirectory()) throw new UsageError(`${output} is a folder. Use --output-dir.`);
    const isAddedTo =
      bulk &&
      language &&
      !options.as &&
      holdsAllLanguages(format) &&
      resolve(output) === resolve(input);
    if (inputs.has(identityOf(stats)) && !isAddedTo) {
      throw new UsageError(`${output} is an input, and would be overwritten.`);
    }
    if (stats.isFile() && !bulk && !force && !isOfUnfinishedCommand(output)) {
      const or = isCatalogue(format)
        ? ' With {lang} in --output, only what it lacks is filled in.'
        : '';
      throw new UsageError(`${output} exists. --force replaces it.${or}`);
    }
  }
}

/** A file's device and inode are the same under any name or link. */
function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

/** This may wait for ever, so it is done while Ctrl-C still simply ends the process. */
async function withPipesRead(jobs: Job[]): Promise<Job[]> {
  const piped = new Map<string, Buffer>();
  for (const input of new Set(jobs.map((job) => job.input))) {
    if (input === STDIO) piped.set(input, await buffer(process.stdin));
    else if (!statSync(input).isFile()) piped.set(input, readInput({ input }));
  }
  return jobs.map((job) => ({ ...job, piped: piped.get(job.input) }));
}

export function readInput({ input, piped }: Pick<Job, 'input' | 'piped'>): Buffer {
  return piped ?? orFail(`read ${input}`, () => readFileSync(input));
}
