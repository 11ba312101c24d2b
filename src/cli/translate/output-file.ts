import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure, orFail } from '../failure.js';

/** A full disk would lose the next translation too, after it is paid for. */
export class WriteFailure extends Failure {}

/** Creates nothing. Returns what is there already. */
export function checkWritable(path: string): fs.BigIntStats | undefined {
  return orFail(`write ${path}`, () => {
    let nearest = path;
    while (!fs.existsSync(nearest)) nearest = dirname(nearest);
    fs.accessSync(nearest, fs.constants.W_OK);
    const stats = fs.statSync(nearest, { bigint: true });
    if (nearest === path) return stats;
    if (!stats.isDirectory()) throw new Error(`${nearest} is not a folder`);
    return undefined;
  });
}

/** A crash leaves the old content or the new. A link stays a link, and a file keeps its mode. */
export function writeAtomically(path: string, content: string | Buffer): void {
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    if (!fs.lstatSync(path, { throwIfNoEntry: false })) replace(path, content);
    else if (isReplaceable(path)) replace(fs.realpathSync(path), content, fs.statSync(path).mode);
    else fs.writeFileSync(path, content);
  } catch (error) {
    throw new WriteFailure(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

/** A device, a pipe, or a file in a read-only folder can only be written in place. */
function isReplaceable(path: string): boolean {
  try {
    fs.accessSync(dirname(fs.realpathSync(path)), fs.constants.W_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

function replace(path: string, content: string | Buffer, mode?: number): void {
  const draft = join(dirname(path), `.fanfold-${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(draft, content, { mode, flush: true });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
