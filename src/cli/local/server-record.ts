import { join } from 'node:path';
import { SetupError } from '../../platform/settings/env.js';
import type { Mysqld } from './mysqld.js';
import { readPrivateFile, writePrivateFile } from './private-files.js';
import type { ProcessName } from './processes.js';

/** What another process needs to use, stop or restart the server in a folder. */
export interface ServerRecord {
  mysqld: Mysqld;
  password: string;
  port: number;
  /** The last program started in the folder, which may have ended since. */
  process: ProcessName;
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

export function urlOf({ password, port }: ServerRecord): string {
  return `mysql://fanfold:${password}@127.0.0.1:${port}/fanfold`;
}
