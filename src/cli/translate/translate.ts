import { SingleBar } from 'cli-progress';
import { readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { DocumentError } from '../../documents/document.js';
import { needsBom, startOfFile } from '../../documents/encode.js';
import { formatNamed } from '../../documents/formats/index.js';
import { Env } from '../../platform/settings/env.js';
import { loadEnvironment } from '../../platform/settings/environment.js';
import type { RequestView, SegmentView } from '../../requests/reading/view.dto.js';
import { EXIT, exitWhenOutputFails, Failure, Interruption, orFail, report } from '../failure.js';
import { complain, printable } from '../output.js';
import { Client, type Listener, Refusal, type Upload } from './client.js';
import { findServer } from './find-server.js';
import { type Job, planJobs, STDIO, type TranslateOptions } from './jobs.js';

/** These refusals concern one file, so the run goes on. Any other would hit the next file too. */
const PER_FILE_REFUSALS = ['unreadable_document', 'too_large', 'unsupported_language'];
const MAX_LISTED = 10;
const EXCERPT_CHARACTERS = 50;

export async function translate(files: string[], options: TranslateOptions): Promise<void> {
  exitWhenOutputFails();
  const client = new Client(findServer(options, new Env(await loadEnvironment())));
  for (const job of planJobs(files, options)) {
    const name = job.input === STDIO ? 'standard input' : job.input;
    try {
      const bytes = await read(job);
      const result = await submit(client, await uploadOf(bytes, job, options), name);
      if (result.partial) {
        process.exitCode = EXIT.failure;
        for (const line of describeMissing(result)) complain(`${name}: ${line}`);
      }
      const { format } = job;
      if (formatNamed(format).zipped) write(job, await client.file(result.id));
      else write(job, startOfFile(String(result.text), format, needsBom(bytes, format)));
    } catch (thrown) {
      const error =
        thrown instanceof DocumentError ? new Refusal(thrown.code, thrown.message) : thrown;
      if (error instanceof Failure) error.message = `${name}: ${error.message}`;
      if (!(error instanceof Refusal && PER_FILE_REFUSALS.includes(error.code))) throw error;
      process.exitCode = report(error);
    }
  }
}

async function read({ input }: Job): Promise<Buffer> {
  return input === STDIO ? buffer(process.stdin) : orFail('read it', () => readFileSync(input));
}

async function uploadOf(
  bytes: Buffer,
  { format }: Job,
  options: TranslateOptions,
): Promise<Upload> {
  const { to, from, engine, newlines, deadline, charset, instruction, context } = options;
  const { formality, pack, maxSegmentCharacters, frontMatter, anchors, damagedMarks } = options;
  const fields = {
    format,
    sourceLang: from,
    targetLang: to,
    engine,
    newlines,
    formality,
    pack,
    maxSegmentCharacters,
    frontMatter,
    anchors,
    damagedMarks,
    glossaryId: options.glossary,
    keep: options.keep,
    tag: options.tag,
    memory: options.memory === false ? false : undefined,
    deadlineMs: Math.round(deadline * 1000),
    fallback: 'source',
  };
  if (formatNamed(format).zipped) {
    return {
      bytes,
      contentType: 'application/octet-stream',
      fields: { ...fields, instruction, context },
    };
  }
  if (instruction === undefined && context === undefined) {
    return { bytes, contentType: `text/plain${charset ? `; charset=${charset}` : ''}`, fields };
  }
  // These can be too long for a URL, and proxies would log them.
  const { decode } = await import('../../documents/decode.js');
  const json = JSON.stringify({
    ...fields,
    instruction,
    context,
    text: decode(bytes, format, charset),
  });
  return { bytes: Buffer.from(json), contentType: 'application/json', fields: {} };
}

/** Shows progress on a terminal, and cancels the request at Ctrl-C. */
async function submit(client: Client, upload: Upload, name: string): Promise<RequestView> {
  const bar = new SingleBar({
    format: '[{bar}] {value}/{total} {name}',
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
  });
  let id: string | undefined;
  const listener: Listener = {
    admitted(request) {
      id = request.id;
      bar.start(request.counts.total, 0, { name: printable(name) });
    },
    segmentEnded: () => bar.increment(),
  };
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.on('SIGINT', interrupt);
  try {
    return await client.submit(upload, listener, interruption.signal).finally(() => bar.stop());
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    throw new Interruption(
      id !== undefined && (await client.cancel(id))
        ? `Cancelled request ${id}. Segments that finished or were running are billed.`
        : 'Interrupted. The server cancels a request whose caller hangs up.',
    );
  } finally {
    process.off('SIGINT', interrupt);
  }
}

function write({ output }: Job, content: string | Buffer): void {
  if (output === STDIO) process.stdout.write(content);
  else orFail(`write ${output}`, () => writeFileSync(output, content));
}

/** What a partial result lacks, and why. */
function describeMissing({ segments }: RequestView): string[] {
  const missing = segments.filter(({ status }) => status !== 'done');
  const unlisted = missing.length - MAX_LISTED;
  return [
    `${missing.length} of ${segments.length} segments are not translated, and stay as they came.`,
    ...missing.slice(0, MAX_LISTED).map(describeSegment),
    ...(unlisted > 0 ? [`and ${unlisted} more.`] : []),
  ];
}

function describeSegment({ index, status, source, error }: SegmentView): string {
  const characters = [...source];
  const more = characters.length > EXCERPT_CHARACTERS ? '…' : '';
  const excerpt = characters.slice(0, EXCERPT_CHARACTERS).join('') + more;
  return `segment ${index} ${status.replace('_', ' ')}: "${excerpt}"${error ? ` (${error.message})` : ''}`;
}
