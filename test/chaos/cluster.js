import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PrivateServer } from '../../dist/src/cli/local/private-server.js';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times } from '../support/until.js';
import { Member } from './member.js';
import { ROLES, SETTINGS } from './settings.js';

/** A throwaway server, a proxy in front of it, an engine, and the processes that run on them. */
export class Cluster {
  folder = fs.mkdtempSync(join(tmpdir(), 'fanfold-chaos-'));
  // Without its instruments the server restarts sooner, and leaves more of a small machine free.
  server = new PrivateServer(this.folder, { args: ['--performance-schema=OFF'] });
  proxy = new DatabaseProxy();
  fleet = new Fleet();
  members = [];
  serverLog = '';
  #closing = new AbortController();
  #serverStart;

  /** Aborted once the cluster closes. */
  get signal() {
    return this.#closing.signal;
  }

  async open() {
    await this.startServer();
    await this.fleet.open(SETTINGS, this.server.url);
    await this.proxy.start(this.fleet.db.url);
    this.fleet.env.DATABASE_URL = this.proxy.url;
    this.members = Object.entries(ROLES).flatMap(([role, count]) =>
      times(count, (index) => new Member(role, index, this.fleet.env, this.signal)),
    );
    await Promise.all(this.members.map((member) => member.start()));
  }

  /** The API nodes that a balancer would know of: it cannot tell one that is paused or stopping. */
  get apiNodes() {
    return this.members.filter(({ url }) => url);
  }

  startServer() {
    this.signal.throwIfAborted();
    return (this.#serverStart = this.server.start(this.signal));
  }

  async stopServer(signal) {
    await this.server.stop(signal);
    this.serverLog += fs.readFileSync(join(this.folder, 'server.log'), 'utf8');
  }

  /** Safe at any moment. The engine and the proxy end with this process. */
  async close() {
    this.#closing.abort();
    await Promise.allSettled([
      this.#serverStart,
      ...this.members.map((member) => member.stop('SIGKILL')),
    ]);
    await this.server.stop('SIGKILL');
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
