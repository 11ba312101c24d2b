import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '../../test/support/client.js';
import { ADMIN_TOKEN } from '../../test/support/fleet.js';
import { until } from '../../test/support/until.js';
import { send } from '../harness/http.js';
import { options } from '../harness/options.js';
import { openDatabase, startProcess } from '../harness/resources.js';
import { MYSQLD } from '../harness/usage.js';

const BIN = fileURLToPath(new URL('../../bin/fanfold.js', import.meta.url));
const SERVING = /"message":"serving".*"url":(?:null|"(.+?)")/;
const SETTINGS = {
  ADMIN_TOKEN,
  PORT: 0,
  RETENTION_MS: 1000,
  ASYNC_RETENTION_MS: 1000,
  ENGINE_WORK_TYPE: 'module',
  ENGINE_WORK_PATH: fileURLToPath(new URL('work.js', import.meta.url)),
  ENGINE_WORK_CONCURRENCY: 100,
};
/** As in compose.yaml and deploy/kubernetes. */
const BY_ROLE = { api: { NODE_OPTIONS: '--v8-pool-size=1' } };
/** One micro for a character in, and two for a character out. */
const PRICE = { inputMicrosPerMillion: '1000000', outputMicrosPerMillion: '2000000' };

/** Fanfold as shipped, with a process for each role. It keeps its own account of what is owed. */
export class Fanfold {
  name = 'Fanfold';
  processes = [MYSQLD];
  #owed = { requests: 0, input: 0, output: 0 };

  static async open({ engine = 'work', settler = true } = {}) {
    const fanfold = new Fanfold();
    fanfold.engine = engine;
    fanfold.db = await openDatabase();
    await Promise.all(
      ['api', 'worker', ...(settler ? ['settler'] : [])].map((role) => fanfold.start(role)),
    );
    await fanfold.#admin.call('put', `/v1/admin/prices/${engine}`, PRICE).expect(200);
    fanfold.key = await fanfold.newCustomer();
    return fanfold;
  }

  get api() {
    return this.processes.find(({ role }) => role === 'api');
  }

  get #admin() {
    return new Client(this.api.url, ADMIN_TOKEN);
  }

  async start(role, settings = {}) {
    const { cpuProf } = options;
    const flags = cpuProf ? ['--cpu-prof', `--cpu-prof-dir=${join(cpuProf, role)}`] : [];
    const own = { ROLE: role, DATABASE_URL: this.db.url, ENGINES: this.engine, ...BY_ROLE[role] };
    const command = [process.execPath, ...flags, BIN, 'serve'];
    this.processes.push(
      await startProcess(role, command, { ...SETTINGS, ...own, ...settings }, SERVING),
    );
  }

  async stop(...roles) {
    const stopping = this.processes.filter(({ role }) => roles.includes(role));
    this.processes = this.processes.filter((one) => !stopping.includes(one));
    await Promise.all(stopping.map((one) => one.stop()));
  }

  /** Replaces the workers. */
  async useWorkers(count, slots) {
    await this.stop('worker');
    const start = () => this.start('worker', { ENGINE_WORK_CONCURRENCY: slots });
    await Promise.all(Array.from({ length: count }, start));
  }

  /** Resolves to the key of a new account. */
  async newCustomer() {
    const account = await this.#admin.post('/v1/admin/accounts', { name: 'Bench' }).expect(201);
    const key = await this.#admin.post(`/v1/admin/accounts/${account.body.id}/keys`).expect(201);
    return key.body.key;
  }

  send(path, json, { key = this.key, ...headers } = {}) {
    return send(this.api.url + path, json, { authorization: `Bearer ${key}`, ...headers });
  }

  async submit(fields) {
    const json = JSON.stringify({ engine: this.engine, deadlineMs: 300_000, ...fields });
    const answer = JSON.parse(await this.send('/v1/requests', json));
    assert.equal(answer.partial, false, JSON.stringify(answer.counts));
    this.expectRecord(fields.segments, answer.segments);
    return answer;
  }

  /** The scenarios' texts have no markup, and no character of two code units. */
  expectRecord(sent, answered) {
    this.#owed.requests++;
    for (const [at, { source, result }] of answered.entries()) {
      this.#owed.input += (sent?.[at] ?? source).length;
      this.#owed.output += result.length;
    }
  }

  /** Waits for a running settler to empty the work tables, and checks the ledger. */
  async settled() {
    if (!this.processes.some(({ role }) => role === 'settler')) return;
    await until(async () => (await this.db.count('requests')) === 0, 300_000);
    const [ledger] = await this.db.query(
      `SELECT COUNT(*) AS requests, SUM(input_characters) + 0e0 AS input,
         SUM(output_characters) + 0e0 AS output, SUM(amount_micros) + 0e0 AS micros
       FROM metering_records`,
    );
    const { input, output } = this.#owed;
    assert.deepEqual({ ...ledger }, { ...this.#owed, micros: input + 2 * output });
  }
}
