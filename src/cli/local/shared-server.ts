import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../platform/settings/env.js';
import type { Mysqld } from './mysqld.js';
import { makePrivateFolder } from './private-files.js';
import { PrivateServer } from './private-server.js';
import { Roster, withLock } from './roster.js';

const WATCH_MS = 1000;

/** A private server for several processes: the first one in starts it, the last one out stops it. */
export class SharedServer {
  private readonly server: PrivateServer;
  private readonly users: Roster;
  private readonly lock: string;
  private url: string | undefined;
  private joined = false;

  constructor(folder: string, mysqld: Mysqld) {
    makePrivateFolder(folder);
    this.server = new PrivateServer(folder, { mysqld, outlive: true });
    this.users = new Roster(join(folder, 'users'));
    this.lock = join(folder, 'lock');
  }

  /** Gives the server's URL. Call `leave` afterwards, also if this fails. */
  join(signal: AbortSignal): Promise<string> {
    return withLock(this.lock, signal, async () => {
      this.users.enter();
      this.joined = true;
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
    if (!this.joined) return;
    await withLock(this.lock, undefined, async () => {
      this.users.leave();
      if (!this.users.hasOthers()) await this.server.stop();
    });
  }
}
