import { releasedCheckout } from '../../test/released/checkout.js';
import type { Client } from '../../test/support/client.js';
import type { Fleet } from '../../test/support/fleet.js';
import type { Environment, FanfoldProcess } from '../../test/support/process.js';
import { times } from '../../test/support/until.js';
import type { Bench } from '../harness/bench.js';
import { exchange } from '../harness/http.js';
import { BY_ROLE } from './fanfold.js';

export interface Version {
  name: 'released' | 'now';
  root?: string;
}

interface DeployOptions {
  env?: Environment;
  workers?: number;
  serverUrl?: string;
}

/** Measures the released commit, and then this checkout. Each has the machine to itself. */
export async function onBothVersions<Result>(
  bench: Bench,
  measure: (version: Version) => Promise<Result>,
) {
  const released = await measure({ name: 'released', root: await releasedCheckout() });
  await bench.closeFleets();
  const now = await measure({ name: 'now' });
  await bench.closeFleets();
  return { released, now };
}

/** One version of Fanfold with default settings, on an engine whose answers the scenario decides. */
export class Deployment {
  api!: FanfoldProcess;
  workers!: FanfoldProcess[];
  #sent = 0;

  constructor(
    readonly fleet: Fleet,
    readonly version: Version,
  ) {}

  static async open(
    bench: Bench,
    version: Version,
    { env, workers = 1, serverUrl }: DeployOptions = {},
  ) {
    return new Deployment(await bench.openFleet(env, serverUrl), version).startAll(workers);
  }

  get engine() {
    return this.fleet.engine;
  }

  async startAll(workers: number) {
    this.api = await this.start('api');
    this.workers = await Promise.all(times(workers, () => this.start('worker')));
    return this;
  }

  start(role: string) {
    return this.fleet.start(role, BY_ROLE[role], { root: this.version.root });
  }

  customer() {
    return this.fleet.customer(this.api);
  }

  /** Leaves out what the released commit would refuse as unknown. */
  submit(
    customer: Client,
    count: number,
    { whenBusy, ...fields }: Record<string, unknown>,
    headers = {},
  ) {
    const known = this.version.name === 'now' ? { whenBusy, ...fields } : fields;
    const body = { segments: this.#texts(count), ...known };
    return this.post(customer, '/v1/requests', body, headers);
  }

  post({ key }: Client, path: string, body: object, headers = {}) {
    return exchange(this.api.url + path, body, { authorization: `Bearer ${key}`, ...headers });
  }

  translateAsDeepl({ key }: Client, count: number) {
    const body = { text: this.#texts(count), source_lang: 'EN', target_lang: 'ES' };
    const authorization = `DeepL-Auth-Key ${key}`;
    return exchange(`${this.api.url}/v2/translate`, body, { authorization });
  }

  translateAsLibre({ key }: Client, count: number) {
    const body = { q: this.#texts(count), source: 'en', target: 'es', api_key: key };
    return exchange(`${this.api.url}/translate`, body);
  }

  #texts(count: number) {
    return times(count, () => `This is sentence number ${this.#sent++}`);
  }
}
