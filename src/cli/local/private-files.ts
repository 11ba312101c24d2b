import fs from 'node:fs';
import { SetupError } from '../../platform/settings/env.js';

/** Makes a folder for this user alone. One that already holds files keeps its permissions. */
export function makePrivateFolder(path: string, setting = 'DATA_DIR'): void {
  try {
    fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    if (fs.statSync(path).uid !== process.getuid?.()) throw new Error('it belongs to another user');
    if (fs.readdirSync(path).length === 0) fs.chmodSync(path, 0o700);
  } catch (error) {
    throw new SetupError(
      `Cannot keep data in ${path} (${(error as Error).message}). Set ${setting} to a folder of your own.`,
    );
  }
}

/** Replaces a file that only this user may read. A crash leaves the old text or the new. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.draft`;
  fs.writeFileSync(draft, text, { mode: 0o600, flush: true });
  fs.renameSync(draft, path);
}

export function readPrivateFile(path: string): string | undefined {
  return (fs.existsSync(path) && fs.readFileSync(path, 'utf8').trim()) || undefined;
}
