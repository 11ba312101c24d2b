import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PrivateServer } from '../../src/cli/local/private-server.js';
import { accountSql } from '../../src/cli/local/server-commands.js';
import { type ServerRecord, writeRecord } from '../../src/cli/local/server-record.js';

type Options = NonNullable<ConstructorParameters<typeof PrivateServer>[1]>;

/** A database server in a temporary folder. It can be stopped and started until it is removed. */
export class TestServer extends PrivateServer {
  static readonly #existing = new Set<TestServer>();
  readonly #folder: string;
  readonly #removed = new AbortController();
  #starting?: Promise<void>;

  constructor(options?: Options) {
    const folder = mkdtempSync(join(tmpdir(), 'fanfold-server-'));
    super(folder, options);
    this.#folder = folder;
    TestServer.#existing.add(this);
  }

  /** For replication: its login is given, and stays out of the binary log. */
  static withPassword(password: string, { mysqld, args }: Required<Omit<Options, 'outlive'>>) {
    const server = new TestServer({ mysqld, args: [...args, '--init-file=../login.sql'] });
    writeRecord(server.#folder, { mysqld, password } as ServerRecord);
    writeFileSync(
      join(server.#folder, 'login.sql'),
      `SET sql_log_bin = 0;\n${accountSql(password)}`,
    );
    return server;
  }

  static async removeAll() {
    await Promise.all([...TestServer.#existing].map((server) => server.remove()));
  }

  override async start() {
    this.#removed.signal.throwIfAborted();
    await (this.#starting = super.start(this.#removed.signal));
  }

  /** What the server has logged since it last started. */
  readLog() {
    return readFileSync(join(this.#folder, 'server.log'), 'utf8');
  }

  /** Kills the server and deletes its data, also in the middle of a start. */
  async remove() {
    this.#removed.abort();
    await this.#starting?.catch(() => undefined);
    await this.stop('SIGKILL');
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    TestServer.#existing.delete(this);
  }
}
