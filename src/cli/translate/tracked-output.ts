import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Failure, orFail, UsageError } from '../failure.js';
import { writeAtomically } from './output-file.js';

/** Enough to find a request again: its key before the server has answered, then its id. */
export interface RequestHandle {
  key: string;
  id?: string;
}

/** The content of `.fanfold/NAME.json`, beside the output NAME. */
interface State {
  /** Relative to the output's folder. */
  source: string;
  /** The last request that was sent for the output. */
  request?: RequestHandle & { fingerprint: string };
  /** `replaced` is the hash of the command's own earlier output, which a crash may leave in place. */
  written?: { hash: string; replaced?: string; fingerprint: string; partial: boolean };
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The absolute path of the file that the command translated into this one, if it did. */
export function sourceOfOutput(path: string): string | undefined {
  const state = readState(path);
  return state?.written && resolve(dirname(path), state.source);
}

/** An output with a state file, which tells the next run what has been sent and written for it. */
export class TrackedOutput {
  private readonly state: State;

  /** `fingerprint` covers the source and the options that shape its translation. */
  constructor(
    private readonly path: string,
    input: string,
    private readonly fingerprint: string,
    private readonly force: boolean,
  ) {
    this.state = { ...readState(path), source: relative(dirname(path), input) };
  }

  /** Refuses an output that is due, but is not the command's to replace. */
  isUpToDate(): boolean {
    const { written } = this.state;
    const hash = this.currentHash();
    const isWhole = written?.fingerprint === this.fingerprint && !written.partial;
    const isEdited = hash !== undefined && !this.isOwn(hash);
    if (isWhole && (hash === written.hash || (isEdited && !this.force))) return true;
    this.assertMayReplace(hash);
    return false;
  }

  /** What an earlier run sent for the same source and options. */
  earlierRequest(): RequestHandle | undefined {
    const { request } = this.state;
    return request?.fingerprint === this.fingerprint ? request : undefined;
  }

  saveRequest({ key, id }: RequestHandle): void {
    this.state.request = { key, id, fingerprint: this.fingerprint };
    this.save();
  }

  /** The state goes first, so that no crash leaves an output that looks like someone else's. */
  write(content: string | Buffer, partial: boolean): void {
    const old = this.currentHash();
    this.assertMayReplace(old);
    const replaced = old !== undefined && this.isOwn(old) ? old : undefined;
    this.state.written = {
      hash: sha256(content),
      replaced,
      fingerprint: this.fingerprint,
      partial,
    };
    this.save();
    writeAtomically(this.path, content);
  }

  private assertMayReplace(hash: string | undefined): void {
    if (hash === undefined || this.isOwn(hash) || this.force) return;
    const cause = this.state.written ? 'was edited after it was translated' : 'exists';
    throw new UsageError(`${this.path} ${cause}. --force replaces it.`);
  }

  private isOwn(hash: string): boolean {
    return hash === this.state.written?.hash || hash === this.state.written?.replaced;
  }

  private currentHash(): string | undefined {
    if (!existsSync(this.path)) return undefined;
    return sha256(orFail(`read ${this.path}`, () => readFileSync(this.path)));
  }

  private save(): void {
    writeAtomically(stateFileOf(this.path), `${JSON.stringify(this.state, null, 2)}\n`);
  }
}

function stateFileOf(output: string): string {
  return join(dirname(output), '.fanfold', `${basename(output)}.json`);
}

function readState(output: string): State | undefined {
  const file = stateFileOf(output);
  if (!existsSync(file)) return undefined;
  try {
    const state = JSON.parse(readFileSync(file, 'utf8')) as State;
    if (typeof state.source !== 'string') throw new Error('it names no source');
    return state;
  } catch (error) {
    throw new Failure(`Cannot read ${file} (${(error as Error).message}). Restore or delete it.`);
  }
}
