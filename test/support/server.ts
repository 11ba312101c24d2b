import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PrivateServer } from '../../src/cli/local/private-server.js';

/** A database server in a temporary folder. It can be stopped and started until it is removed. */
export class TestServer extends PrivateServer {
  static readonly #existing = new Set<TestServer>();
  readonly #folder: string;
  readonly #removed = new AbortController();
  #starting?: Promise<void>;

  constructor(options?: ConstructorParameters<typeof PrivateServer>[1]) {
    const folder = mkdtempSync(join(tmpdir(), 'fanfold-server-'));
    super(folder, options);
    this.#folder = folder;
    TestServer.#existing.add(this);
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
