import { accessSync, type BigIntStats, constants, mkdirSync, statSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import type { NewlineMode, PackMode } from '../../documents/document.js';
import {
  FILE_EXTENSIONS,
  type Format,
  formatNamed,
  formatOfFile,
} from '../../documents/formats/index.js';
import { Guidance } from '../../engines/engine.js';
import { orFail, UsageError } from '../failure.js';

/** The name of standard input or output. */
export const STDIO = '-';

export interface TranslateOptions extends Guidance {
  to?: string;
  pack?: PackMode;
  frontMatter?: string;
  anchors?: string;
  damagedMarks?: string;
  maxSegmentCharacters?: number;
  from?: string;
  format?: Format;
  charset?: string;
  newlines?: NewlineMode;
  glossary?: string;
  keep?: string;
  memory?: boolean;
  tag?: string;
  engine?: string;
  /** In seconds. */
  deadline: number;
  output?: string;
  outputDir?: string;
  force?: boolean;
  url?: string;
  key?: string;
}

export interface Job {
  input: string;
  output: string;
  format: Format;
}

/** Checks every file before the first is sent, since a translation is billed even if it is lost. */
export function planJobs(inputs: string[], options: TranslateOptions): Job[] {
  const toFiles = inputs.length > 1 || options.outputDir !== undefined;
  if (toFiles && inputs.includes(STDIO)) {
    throw new UsageError('Standard input goes alone, to standard output or to --output.');
  }
  if (toFiles && options.output !== undefined) {
    throw new UsageError('--output takes one file. For several, use --output-dir.');
  }
  const jobs = inputs.map((input) => ({
    input,
    output: toFiles ? outputOf(input, options) : (options.output ?? STDIO),
    format: options.format ?? formatOf(input),
  }));
  const toScreen = jobs.find(({ output }) => output === STDIO && process.stdout.isTTY);
  if (toScreen && formatNamed(toScreen.format).zipped) {
    throw new UsageError(
      `A ${toScreen.format} file cannot be shown. Give --output or --output-dir.`,
    );
  }
  const read = new Set(inputs.filter((input) => input !== STDIO).map(checkInput));
  const written = new Set<string>();
  for (const { output } of jobs.filter(({ output }) => output !== STDIO)) {
    if (written.has(resolve(output))) throw new UsageError(`Two inputs would go to ${output}.`);
    written.add(resolve(output));
    checkOutput(output, read, options);
  }
  return jobs;
}

function outputOf(input: string, { to = 'result', outputDir }: TranslateOptions): string {
  const { dir, name, ext } = parse(input);
  return join(outputDir ?? dir, `${name}.${to}${ext}`);
}

function formatOf(input: string): Format {
  const format = formatOfFile(input);
  if (format !== undefined) return format;
  throw new UsageError(
    `The extension of ${input} names no known format. Give --format, or save it as one of ${FILE_EXTENSIONS.join(', ')}.`,
  );
}

/** Returns the file's device and inode, which are the same under any name or link. */
function checkInput(input: string): string {
  const stats = orFail(`read ${input}`, () => {
    accessSync(input, constants.R_OK);
    return statSync(input, { bigint: true });
  });
  if (stats.isDirectory()) throw new UsageError(`${input} is a folder. Name the files in it.`);
  return identityOf(stats);
}

function checkOutput(output: string, inputs: Set<string>, { force }: TranslateOptions): void {
  const stats = orFail(`write ${output}`, () => {
    mkdirSync(dirname(output), { recursive: true });
    const found = statSync(output, { bigint: true, throwIfNoEntry: false });
    accessSync(found ? output : dirname(output), constants.W_OK);
    return found;
  });
  if (stats === undefined) return;
  if (stats.isDirectory()) throw new UsageError(`${output} is a folder. Use --output-dir.`);
  if (inputs.has(identityOf(stats))) {
    throw new UsageError(`${output} is an input, and would be overwritten.`);
  }
  if (stats.isFile() && !force) throw new UsageError(`${output} exists. --force replaces it.`);
}

function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}
