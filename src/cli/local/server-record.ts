import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../platform/settings/env.js';
import type { Mysqld } from './mysqld.js';
import { readPrivateFile, writePrivateFile } from './private-files.js';
import { isAlive, type ProcessIdentity } from './processes.js';

/** What another process needs to use, stop or restart the server in a folder. */
export interface ServerRecord {
  mysqld: Mysqld;
  password: string;
  port: number;
  /** The last program started in the folder, which may have ended since. */
  process: ProcessIdentity;
}

const FILE = 'server.json';

export function readRecord(folder: string): ServerRecord | undefined {
  const path = join(folder, FILE);
  const text = readPrivateFile(path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as ServerRecord);
  } catch {
    throw new SetupError(`${path} is damaged. Stop its server and delete it: no data is lost.`);
  }
}

export function writeRecord(folder: string, record: ServerRecord): void {
  writePrivateFile(join(folder, FILE), JSON.stringify(record));
}

export function requireRecord(folder: string): ServerRecord {
  const record = readRecord(folder);
  if (record === undefined) throw new Error(`No server was started in ${folder}`);
  return record;
}

export function serverUrl(folder: string): string {
  const { password, port } = requireRecord(folder);
  return `mysql://fanfold:${password}@127.0.0.1:${port}/fanfold`;
}

/** Until `data` exists, the recorded process is the initialiser and not the server. */
export function isServerRunning(folder: string): boolean {
  return existsSync(join(folder, 'data')) && isAlive(readRecord(folder)?.process);
}
