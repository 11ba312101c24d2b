import { join } from 'node:path';
import { SetupError } from '../../platform/settings/env.js';
import type { Mysqld } from './mysqld.js';
import { readPrivateFile, writePrivateFile } from './private-files.js';
import type { ProcessIdentity } from './processes.js';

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
