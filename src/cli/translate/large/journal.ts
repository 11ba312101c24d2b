import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { orFail } from '../../failure.js';
import { writeAtomically } from '../output-file.js';
import { type RequestHandle, sha256, stateFileInCache } from '../output-state.js';
import type { EarlierRequest } from '../tracked-output.js';

/** For each text of a part its result, or null. */
export type Results = (string | null)[];

interface Sent extends RequestHandle {
  deadlineMs: number;
  maxAmountMicros?: string;
  engine: string | undefined;
}

interface Entry {
  /** A hash of each text, by which an edited file finds its results. */
  hashes: string[];
  results: Results;
  /** The indexes of the texts that `request` has. */
  sent: number[];
  request?: Sent;
}

interface Texts {
  number: number;
  texts: string[];
}

/** Short, since an edited file needs one in RAM for each result. */
const hashOf = (text: string): string =>
  createHash('sha256').update(text).digest().toString('base64', 0, 12);

/** What has been paid for of a large file, in a folder that is kept until the file is whole. */
export class Journal {
  private readonly folder: string;
  /** The outdated part that has the result of a text, by the text's hash. */
  private readonly holders = new Map<string, JournalPart>();

  constructor(name: string) {
    this.folder = stateFileInCache(name).replace(/\.json$/, '');
  }

  /** Fails before anything is paid for, since a crash would lose it all. */
  open(): void {
    orFail(`keep results in ${this.folder}`, () =>
      mkdirSync(this.folder, { recursive: true, mode: 0o700 }),
    );
  }

  part(part: Texts): JournalPart {
    return new JournalPart(join(this.folder, fileNameOf(part)));
  }

  /** The saved parts that are not among `parts`, since the file has been edited. */
  outdatedParts(parts: Iterable<Texts>): JournalPart[] {
    const names = new Set(existsSync(this.folder) ? readdirSync(this.folder) : []);
    if (names.size > 0) for (const part of parts) names.delete(fileNameOf(part));
    return [...names]
      .filter((name) => name.endsWith('.json'))
      .map((name) => new JournalPart(join(this.folder, name)));
  }

  /** From now on, `resultsOf` finds the results of this part too. */
  reuse(outdated: JournalPart): void {
    const { hashes, results } = outdated.read();
    for (const [at, hash] of hashes.entries())
      if (results[at] != null) this.holders.set(hash, outdated);
  }

  resultsOf(part: Texts): Results {
    const { results } = this.part(part).read();
    const hashes = this.holders.size > 0 ? part.texts.map(hashOf) : [];
    const wanted = new Set(hashes.filter((_, at) => results[at] == null));
    const found = new Map<string | undefined, string>();
    for (const holder of new Set([...wanted].flatMap((hash) => this.holders.get(hash) ?? []))) {
      const held = holder.read();
      for (const [at, hash] of held.hashes.entries()) {
        const result = held.results[at];
        if (result != null && wanted.has(hash)) found.set(hash, result);
      }
    }
    return part.texts.map((_, at) => results[at] ?? found.get(hashes[at]) ?? null);
  }

  forget(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function fileNameOf({ number, texts }: Texts): string {
  return `${number}-${sha256(JSON.stringify(texts))}.json`;
}

/** It holds no results itself, since the cost of a run keeps each part until the end. */
export class JournalPart {
  /** Of the request that is sent next. */
  terms: Omit<Sent, keyof RequestHandle> = { deadlineMs: 0, engine: undefined };

  constructor(private readonly file: string) {}

  read(): Entry {
    const empty: Entry = { hashes: [], results: [], sent: [] };
    if (!existsSync(this.file)) return empty;
    const parse = (): Entry => JSON.parse(readFileSync(this.file, 'utf8')) as Entry;
    return { ...empty, ...orFail(`read ${this.file}`, parse) };
  }

  earlierRequest(): EarlierRequest | undefined {
    const { request } = this.read();
    return request && { ...request, hadOtherEngine: request.engine !== this.terms.engine };
  }

  /** Before a request for the texts that have no result. */
  begin(texts: string[], results: Results): void {
    const sent = [...texts.keys()].filter((at) => results[at] == null);
    this.write({ hashes: texts.map(hashOf), results, sent });
  }

  saveRequest(handle: RequestHandle): void {
    this.write({ ...this.read(), request: { ...handle, ...this.terms } });
  }

  /** Takes a result or null for each text of the request. */
  saveResults(ofRequest: Results, { keepsRequest }: { keepsRequest: boolean }): void {
    const { request, ...entry } = this.read();
    for (const [at, index] of entry.sent.entries()) entry.results[index] ??= ofRequest[at] ?? null;
    this.write(keepsRequest ? { ...entry, request } : { ...entry, sent: [] });
  }

  private write(entry: Entry): void {
    writeAtomically(this.file, JSON.stringify(entry));
  }
}
