import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { SetupError } from '../../platform/settings/env.js';

/** Makes a folder for this user alone. One that already holds files keeps its permissions. */
export function makePrivateFolder(path: string, setting = 'DATA_DIR'): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    if (statSync(path).uid !== process.getuid?.()) throw new Error('it belongs to another user');
    if (readdirSync(path).length === 0) chmodSync(path, 0o700);
  } catch (error) {
    throw new SetupError(
      `Cannot keep data in ${path} (${(error as Error).message}). Set ${setting} to a folder of your own.`,
    );
  }
}

/** Replaces a file that only this user may read. A crash leaves the old text or the new. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.draft`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
}

export function readPrivateFile(path: string): string | undefined {
  return (existsSync(path) && readFileSync(path, 'utf8').trim()) || undefined;
}
