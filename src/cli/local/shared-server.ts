import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../platform/settings/env.js';
import { databaseFolder } from './data-dir.js';
import { tryLockFolder, type Unlock, withLock } from './lock.js';
import type { Mysqld } from './mysqld.js';
import { makePrivateFolder } from './private-files.js';
import { PrivateServer } from './private-server.js';

const WATCH_MS = 1000;

/** A private server for several processes: the first one in starts it, the last one out stops it. */
export class SharedServer {
  private readonly server: PrivateServer;
  private readonly startStopLock: string;
  /** Each process that uses the server holds this lock in shared mode. */
  private readonly usersLock: string;
  private url: string | undefined;
  private unlockUsers: Unlock | undefined;

  constructor(folder: string, mysqld: Mysqld) {
    makePrivateFolder(folder);
    this.server = new PrivateServer(folder, { mysqld, outlive: true });
    this.startStopLock = join(folder, 'lock');
    this.usersLock = join(folder, 'users');
  }

  /** Gives the server's URL. Call `leave` afterwards, also if this fails. */
  join(signal: AbortSignal): Promise<string> {
    return withLock(this.startStopLock, signal, async () => {
      this.unlockUsers ??= tryLockFolder(this.usersLock, { shared: true });
      if (!this.server.running) console.error('Starting the private database.');
      await this.server.start(signal);
      return (this.url ??= this.server.url);
    });
  }

  /** Starts the server again whenever it dies. Rejects once `signal` aborts. */
  async keepRunning(signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(WATCH_MS, undefined, { signal });
      if (!this.server.running) await this.join(signal);
      if (this.server.url !== this.url) {
        throw new SetupError('The private database had to move to another port. Start again.');
      }
    }
  }

  async leave(): Promise<void> {
    if (this.unlockUsers === undefined) return;
    await withLock(this.startStopLock, undefined, async () => {
      this.unlockUsers?.();
      // Only the last user can take the lock in exclusive mode.
      const unlock = tryLockFolder(this.usersLock);
      if (unlock !== undefined) await this.server.stop().finally(unlock);
    });
  }
}

/** The DATABASE_URL of the private server in a DATA_DIR, if it is running. */
export function runningDatabaseUrl(dataDir: string): string | undefined {
  const server = new PrivateServer(databaseFolder(dataDir));
  return server.running ? server.url : undefined;
}
