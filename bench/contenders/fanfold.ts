import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Fleet } from '../../test/support/fleet.js';
import type { Environment, FanfoldProcess } from '../../test/support/process.js';
import { times, until } from '../../test/support/until.js';
import type { Bench } from '../harness/bench.js';
import { exchange, send } from '../harness/http.js';
import type { Contender, RequestBody } from './contender.js';

interface OpenOptions {
  engine?: string;
  settler?: boolean;
  env?: Environment;
}

const SETTINGS = {
  RETENTION_MS: 1000,
  ASYNC_RETENTION_MS: 1000,
  // Back to the default, from the small value that a fleet has for tests.
  WORKER_CONCURRENCY: undefined,
  ENGINE_WORK_TYPE: 'module',
  ENGINE_WORK_PATH: fileURLToPath(new URL('work.js', import.meta.url)),
  ENGINE_WORK_CONCURRENCY: 100,
};
/** As in compose.yaml and deploy/kubernetes. */
export const BY_ROLE: Record<string, Environment> = { api: { NODE_OPTIONS: '--v8-pool-size=1' } };
/** One micro for a character in, and two for a character out. */
const PRICE = { inputMicrosPerMillion: '1000000', outputMicrosPerMillion: '2000000' };

export type Bill = ReturnType<typeof billFor>;

/** `length` is the billed count here: no scenario's text has markup or a surrogate pair. */
export function billFor(
  sent: string[] | undefined,
  answered: { source: string; result: string }[],
) {
  let [input, output] = [0, 0];
  for (const [at, { source, result }] of answered.entries()) {
    input += (sent?.[at] ?? source).length;
    output += result.length;
  }
  return { input, output, micros: input + 2 * output };
}

/** Fanfold as shipped, with a process for each role. It adds up what the ledger should bill. */
export class Fanfold implements Contender {
  name = 'Fanfold';
  api!: FanfoldProcess;
  #key!: string;
  /** The accounts that `submit` takes turns with. */
  readonly #keys: string[] = [];
  #submitted = 0;
  readonly #owed = { requests: 0, input: 0, output: 0, micros: 0 };

  private constructor(
    private readonly bench: Bench,
    readonly fleet: Fleet,
    private readonly engine: string,
  ) {}

  static async open(bench: Bench, { engine = 'work', settler = true, env }: OpenOptions = {}) {
    const fleet = await bench.openFleet({ ...SETTINGS, ENGINES: engine, ...env });
    const fanfold = new Fanfold(bench, fleet, engine);
    const roles = ['api', 'worker', ...(settler ? ['settler'] : [])];
    await Promise.all(roles.map((role) => fanfold.start(role)));
    await fleet.admin(fanfold.api).call('put', `/v1/admin/prices/${engine}`, PRICE).expect(200);
    fanfold.#key = (await fleet.customer(fanfold.api)).key;
    fanfold.#keys.push(fanfold.#key);
    return fanfold;
  }

  get processes() {
    return [this.bench.mysqld, ...this.fleet.processes];
  }

  async start(role: string, env?: Environment) {
    const { cpuProf } = this.bench.options;
    const profiles = cpuProf && join(cpuProf, role);
    const nodeArgs = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
    const node = await this.fleet.start(role, { ...BY_ROLE[role], ...env }, { nodeArgs });
    // Callers would wait for minutes for a crashed process, and the figures would mean nothing.
    node.failOnCrash();
    if (role === 'api') this.api = node;
    return node;
  }

  async addAccounts(count: number) {
    const added = await Promise.all(times(count, () => this.fleet.customer(this.api)));
    this.#keys.push(...added.map(({ key }) => key));
  }

  /** Replaces the workers. */
  async useWorkers(count: number, slots: number) {
    await this.fleet.stop('worker');
    await Promise.all(times(count, () => this.start('worker', { ENGINE_WORK_CONCURRENCY: slots })));
  }

  send(path: string, json?: string | Buffer, options: Record<string, string> = {}) {
    const { key = this.#key, ...headers } = options;
    return send(this.api.url + path, json, { authorization: `Bearer ${key}`, ...headers });
  }

  async submit(body: RequestBody) {
    const json = JSON.stringify({ engine: this.engine, deadlineMs: 300_000, ...body });
    const key = this.#keys[this.#submitted++ % this.#keys.length];
    const answer = JSON.parse(String(await this.send('/v1/requests', json, { key })));
    assert.equal(answer.partial, false, JSON.stringify(answer.counts));
    this.expectRecord(body.segments, answer.segments);
    return answer;
  }

  /** `settled` does not expect a record for it. */
  attempt(body: RequestBody, api = this.api) {
    const headers = { authorization: `Bearer ${this.#key}` };
    return exchange(`${api.url}/v1/requests`, { engine: this.engine, ...body }, headers);
  }

  expectRecord(sent: string[] | undefined, answered: { source: string; result: string }[]) {
    const { input, output, micros } = billFor(sent, answered);
    this.#owed.requests++;
    this.#owed.input += input;
    this.#owed.output += output;
    this.#owed.micros += micros;
  }

  /** Waits for a running settler to empty the work tables, and checks the ledger. */
  async settled() {
    const { db, processes } = this.fleet;
    if (!processes.some(({ role }) => role === 'settler')) return;
    await until(async () => (await db.count('requests')) === 0, 300_000);
    const [ledger] = await db.query(
      `SELECT COUNT(*) AS requests, SUM(input_characters) + 0e0 AS input,
         SUM(output_characters) + 0e0 AS output, SUM(amount_micros) + 0e0 AS micros
       FROM metering_records`,
    );
    assert.deepEqual({ ...ledger }, this.#owed);
  }
}
