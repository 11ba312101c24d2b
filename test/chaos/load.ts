import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../support/fleet.js';
import { times } from '../support/until.js';
import { now } from './clock.js';
import { SubmissionRunner } from './submission-runner.js';
import { randomSubmission } from './submissions.js';
import { Random } from './random.js';
import { PRICE } from './settings.js';
import { RecordingClient } from './recording-client.js';

const CALLERS = 48;
/** Of all callers together. Two cores manage this with time left for restarts. */
const SEGMENTS_A_SECOND = 1000;
/** Characters for each minute of the run. Small enough to be used up during it. */
const QUOTAS = [null, null, null, null, null, null, 50_000, 120_000];

/** The customers, and a reader that follows the ledger while they work. */
export class Load {
  client;
  accounts = [];
  submissions = [];
  followed = [];
  #keys = new Map();
  #cursor;

  constructor(
    readonly cluster,
    readonly seed,
  ) {
    this.client = new RecordingClient(cluster);
  }

  async openAccounts(minutes) {
    const { fleet, apiNodes } = this.cluster;
    await fleet.admin(apiNodes[0]).call('put', '/v1/admin/prices/test', PRICE).expect(200);
    for (const quota of QUOTAS) {
      const monthlyCharacterLimit = quota && Math.ceil(quota * minutes);
      const { accountId, key } = await fleet.customer(apiNodes[0], { monthlyCharacterLimit });
      this.accounts.push({ id: accountId, monthlyCharacterLimit });
      this.#keys.set(accountId, key);
    }
  }

  /** A caller keeps its pace but waits for each answer, so a slow machine sends less. */
  async runUntil(ended) {
    let going = true;
    const rechecks = [];
    const caller = async (number) => {
      const { id: accountId } = this.accounts[number % this.accounts.length];
      let dueAt = now() + number * 50;
      for (let count = 0; ; count++) {
        const id = `${number}.${count}`;
        const random = new Random(this.seed, 'submission', id);
        const submission = randomSubmission(id, accountId, random);
        await Promise.race([sleep(Math.max(dueAt - now(), 200)), ended]);
        if (!going) return;
        dueAt += (submission.sources.length * CALLERS * 1000) / SEGMENTS_A_SECOND;
        this.submissions.push(submission);
        const runner = new SubmissionRunner(
          submission,
          this.#keys.get(accountId),
          this.client,
          random,
        );
        await runner.run();
        rechecks.push(runner.recheck());
      }
    };
    const ledgerReader = async () => {
      while (going) await Promise.all([this.followLedger(), sleep(250)]);
    };
    await Promise.all([
      ended.finally(() => (going = false)),
      ledgerReader(),
      ...times(CALLERS, caller),
    ]);
    await Promise.all(rechecks);
  }

  /** Reads one page on from the cursor. Resolves to whether that was the end. */
  async followLedger() {
    const path = `/v1/admin/metering-records?limit=1000${this.#cursor ? `&after=${this.#cursor}` : ''}`;
    const { exchange, body } = await this.client.call(this.followed.length, ADMIN_TOKEN, path, {
      about: { kind: 'ledger' },
    });
    if (exchange.status !== 200) return false;
    this.followed.push(...body.data);
    this.#cursor = body.nextCursor ?? this.#cursor;
    return body.data.length === 0;
  }

  /** Resolves to undefined if the API does not answer. */
  async usageOf(accountId) {
    const path = '/v1/usage?from=2000-01-01&to=3000-01-01';
    const { exchange, body } = await this.client.call(0, this.#keys.get(accountId), path, {
      about: { kind: 'usage' },
    });
    return exchange.status === 200 ? body : undefined;
  }
}
