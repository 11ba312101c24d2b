import assert from 'node:assert';
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createConnection } from 'mysql2/promise';
import { SetupError } from '../../platform/settings/env.js';
import { Installer } from './installer.js';
import { type Mysqld, provideMysqld } from './mysqld.js';
import { freePort } from './ports.js';
import { makePrivateFolder, readPrivateFile, writePrivateFile } from './private-files.js';
import { isAlive, pidOf, signalGroup, spawnGroup } from './processes.js';
import { accountSql, initialiseCommand, serveCommand } from './server-commands.js';
import { readRecord, type ServerRecord, writeRecord } from './server-record.js';

interface PrivateServerOptions {
  /** By default, what `provideMysqld` finds with this process's environment. */
  mysqld?: Mysqld;
  /** More arguments for mysqld. They override the usual ones. */
  args?: string[];
  /** By default the server is killed when this process ends. */
  outlive?: boolean;
}

type LaunchPlan = Omit<ServerRecord, 'process'>;

const NOT_LISTENING = /^(ECONN|EPIPE|ETIMEDOUT|PROTOCOL_CONNECTION_LOST|ER_SERVER_SHUTDOWN)/;
const POLL_MS = 50;
/** Long enough to replay a full redo log on a slow disk. */
const START_MS = 300_000;
/** After this the server is killed, which loses nothing that was committed. */
const STOP_MS = 30_000;

/** A MySQL or MariaDB server of our own, with everything it owns in one folder. */
export class PrivateServer {
  private readonly folder: string;

  constructor(
    folder: string,
    private readonly options: PrivateServerOptions = {},
  ) {
    this.folder = resolve(folder);
  }

  /** Logs in with every privilege. It stays the same unless another program takes the port. */
  get url(): string {
    return `mysql://fanfold:${this.record.password}@127.0.0.1:${this.record.port}/fanfold`;
  }

  get pid(): number {
    return pidOf(this.record.process);
  }

  /** Until the folder is initialised, the live process is the initialiser and not the server. */
  get running(): boolean {
    return this.initialised && this.hasLiveProcess;
  }

  private get record(): ServerRecord {
    return readRecord(this.folder) ?? assert.fail(`No server was started in ${this.folder}`);
  }

  private get initialised(): boolean {
    return existsSync(this.path('data'));
  }

  /** Whether the server or its initialiser is alive. */
  private get hasLiveProcess(): boolean {
    return isAlive(readRecord(this.folder)?.process);
  }

  /** Resolves once the server accepts a login. One that already runs in the folder is adopted. */
  async start(signal?: AbortSignal): Promise<void> {
    makePrivateFolder(this.folder);
    makePrivateFolder(this.path('tmp'));
    if (!this.initialised) await this.initialise(signal);

    const deadline = performance.now() + START_MS;
    let launched = false;
    while (performance.now() < deadline) {
      signal?.throwIfAborted();
      if (!this.running) {
        const lostPort = (): boolean => this.log().includes('Address already in use');
        if (launched && !lostPort()) throw this.failure('stopped while starting');
        await this.launch();
        launched = true;
      }
      if (await this.acceptsLogin()) return;
      await sleep(POLL_MS);
    }
    throw this.failure('did not start in time');
  }

  /** Resolves once the process is gone. SIGKILL stops it as a crash would. */
  async stop(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    if (!this.hasLiveProcess) return;
    const deadline = performance.now() + STOP_MS;
    signalGroup(this.pid, signal);
    signalGroup(this.pid, 'SIGCONT');
    while (this.hasLiveProcess) {
      if (performance.now() > deadline) signalGroup(this.pid, 'SIGKILL');
      await sleep(POLL_MS);
    }
  }

  /** Works in a draft folder, so that `data` is either whole or absent. */
  private async initialise(signal?: AbortSignal): Promise<void> {
    const draft = this.path('data.draft');
    await this.stop('SIGKILL');
    rmSync(draft, { recursive: true, force: true });
    makePrivateFolder(draft);

    const plan = await this.plan();
    const child = this.run(initialiseCommand(plan.mysqld), draft, plan, false);
    try {
      await once(child, 'exit', { signal });
    } finally {
      await this.stop('SIGKILL');
    }
    if (child.exitCode !== 0) throw this.failure('could not be initialised');
    renameSync(draft, this.path('data'));
  }

  private async launch(): Promise<void> {
    const { args = [], outlive = false } = this.options;
    const plan = await this.plan();
    writePrivateFile(this.path('account.sql'), accountSql(plan.password));
    const command = serveCommand(plan.mysqld, plan.port, this.path('account.sql'));
    this.run([...command, ...args], this.path('data'), plan, outlive);
  }

  private async plan(): Promise<LaunchPlan> {
    const last = readRecord(this.folder);
    const mysqld =
      this.options.mysqld ?? (await provideMysqld(new Installer(process.env), last?.mysqld));
    if (last && last.mysqld.flavour !== mysqld.flavour && this.initialised) {
      throw new SetupError(
        `${this.folder} holds data of ${last.mysqld.flavour}, which ${mysqld.path} cannot read. ` +
          `Set MYSQLD_PATH to a ${last.mysqld.flavour} server, or use another DATA_DIR.`,
      );
    }
    const password = last?.password ?? randomBytes(24).toString('hex');
    return { mysqld, password, port: await freePort(last?.port) };
  }

  private run(command: string[], cwd: string, plan: LaunchPlan, outlive: boolean): ChildProcess {
    if (existsSync(this.path('server.log'))) {
      renameSync(this.path('server.log'), this.path('previous.log'));
    }
    const log = openSync(this.path('server.log'), 'a', 0o600);
    try {
      return spawnGroup(command, {
        cwd,
        outlive,
        stdio: ['ignore', log, log],
        record: (process) => writeRecord(this.folder, { ...plan, process }),
      });
    } finally {
      closeSync(log);
    }
  }

  /** MySQL needs its public key for the first login after a start. Later ones need only `url`. */
  private async acceptsLogin(): Promise<boolean> {
    const serverPublicKey = readPrivateFile(this.path('data/public_key.pem'));
    try {
      await (await createConnection({ uri: this.url, serverPublicKey })).end();
      return true;
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (NOT_LISTENING.test(code)) return false;
      throw this.failure(`refused the login (${message})`);
    }
  }

  private failure(what: string): SetupError {
    const tail = this.log().trimEnd().split('\n').slice(-15).join('\n');
    return new SetupError(
      `The private database ${what}. ${this.path('server.log')} ends:\n${tail}`,
    );
  }

  private log(): string {
    return readFileSync(this.path('server.log'), 'utf8');
  }

  private path(name: string): string {
    return join(this.folder, name);
  }
}
