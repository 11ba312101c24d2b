import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { serve, stopSignal } from '../../app/serve.js';
import { isApertiumInstalled } from '../../engines/apertium/installation.js';
import { Env, SetupError } from '../../platform/settings/env.js';
import type { Environment } from '../../platform/settings/environment.js';
import { Settings } from '../../platform/settings/settings.js';
import { APERTIUM_COMMAND, provideApertium } from './apertium.js';
import { databaseFolder, dataDirOf } from './data-dir.js';
import { provideFirstKey } from './first-key.js';
import { greeting } from './greeting.js';
import { Installer } from './installer.js';
import { provideMysqld } from './mysqld.js';
import { listenError, reachable } from './ports.js';
import { makePrivateFolder, readPrivateFile, writePrivateFile } from './private-files.js';
import { withLock } from './lock.js';
import { readRecord } from './server-record.js';
import { SharedServer } from './shared-server.js';

/** Stands in for the private server's URL while the other settings are checked. */
const URL_TO_COME = 'mysql://fanfold@127.0.0.1/fanfold';

/** Sets up what is missing on one machine, and serves until a stop signal. */
export async function up(env: Environment): Promise<void> {
  const stopping = new AbortController();
  void stopSignal().then(() => {
    console.error('\nStopping.');
    stopping.abort();
  });
  try {
    await new Up(env, stopping.signal).run();
  } catch (error) {
    if (!(stopping.signal.aborted && (error as Error).name === 'AbortError')) throw error;
  }
}

class Up {
  private readonly settings: Settings;
  private readonly givenUrl: string | undefined;
  private readonly dataDir: string;
  private readonly tokenFile: string;

  constructor(
    private readonly env: Environment,
    private readonly signal: AbortSignal,
  ) {
    this.givenUrl = new Env(env).string('DATABASE_URL');
    this.settings = new Settings({ ...env, DATABASE_URL: this.givenUrl ?? URL_TO_COME });
    this.dataDir = dataDirOf(this.settings.env);
    this.tokenFile = join(this.dataDir, 'admin-token');
  }

  async run(): Promise<void> {
    await this.checkAddress();
    makePrivateFolder(this.dataDir);
    // One at a time, since a package manager refuses to run twice.
    const { database, adminToken } = await withLock(
      join(this.dataDir, 'setup-lock'),
      this.signal,
      () => this.setUp(),
    );
    try {
      const DATABASE_URL = database ? await database.join(this.signal) : this.givenUrl;
      const service = await serve({ ...this.env, DATABASE_URL, ADMIN_TOKEN: adminToken });
      try {
        await this.greet(service.url, adminToken);
        this.signal.throwIfAborted();
        await (database?.keepRunning(this.signal) ?? once(this.signal, 'abort'));
      } finally {
        await service.stop();
      }
    } finally {
      await database?.leave();
    }
  }

  private async checkAddress(): Promise<void> {
    const { roles, host, port } = this.settings;
    const error = roles.has('api') ? await listenError(host, port) : undefined;
    if (error) throw new SetupError(`Set another PORT or HOST: ${error.message}`);
  }

  private async setUp(): Promise<{ database?: SharedServer; adminToken: string }> {
    const { env, roles } = this.settings;
    const installer = new Installer(this.env, this.signal);
    const folder = databaseFolder(this.dataDir);
    const database = this.givenUrl
      ? undefined
      : new SharedServer(folder, await provideMysqld(installer, readRecord(folder)?.mysqld));

    const wantsApertium =
      roles.has('worker') && (env.list('ENGINES')?.includes('apertium') ?? true);
    if (wantsApertium && !(await provideApertium(installer))) {
      console.error(`Apertium is missing. For real translation, run: ${APERTIUM_COMMAND}`);
    }
    return { database, adminToken: this.settings.adminToken ?? this.keptAdminToken() };
  }

  private keptAdminToken(): string {
    const kept = readPrivateFile(this.tokenFile);
    if (kept !== undefined) return kept;
    const token = randomBytes(32).toString('base64url');
    writePrivateFile(this.tokenFile, `${token}\n`);
    return token;
  }

  private runs(engine: string): boolean {
    const names = this.settings.env.list('ENGINES');
    if (names !== undefined) return names.includes(engine);
    return engine === 'pseudo' || (engine === 'apertium' && isApertiumInstalled());
  }

  private async greet(address: string | null, adminToken: string): Promise<void> {
    const { roles } = this.settings;
    if (address === null || !roles.has('api')) {
      console.log(`Fanfold is running as ${[...roles].join(' and ')}. Ctrl-C stops it.`);
      return;
    }
    const url = reachable(address);
    const { key, engines } = await provideFirstKey(this.dataDir, { url, adminToken }, this.signal);
    console.log(
      greeting({
        url,
        key,
        adminTokenPlace: this.settings.adminToken ? 'as set in ADMIN_TOKEN' : this.tokenFile,
        // The database also lists the engines of earlier runs.
        engines: roles.has('worker') ? engines.filter(({ name }) => this.runs(name)) : engines,
      }),
    );
  }
}
