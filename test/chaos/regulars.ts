import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../support/fleet.js';
import { times, until } from '../support/until.js';
import { Random } from './random.js';
import { CANARY } from './settings.js';

const ACCOUNTS = 2;
const PAUSE_MS = 500;

/**
 * Accounts with a memory that send the same texts, again and again, and an admin who adjusts their
 * bills. Their calls are recorded apart from the others', with the kinds `repeat` and `adjust`.
 */
export class Regulars {
  accounts = [];
  adjustments = [];

  constructor(
    readonly client,
    readonly seed,
  ) {}

  async openAccounts(fleet, api) {
    for (let count = 0; count < ACCOUNTS; count++) {
      this.accounts.push(await fleet.customer(api, { memoryDays: 1 }));
    }
  }

  run(repeatedly) {
    const seeded = (name, act) =>
      repeatedly(PAUSE_MS, (round) => act(new Random(this.seed, name, round), round));
    return Promise.all([
      ...this.accounts.map((account, at) =>
        seeded(`regular ${at}`, (random, round) => this.#repeat(account, random, round)),
      ),
      seeded('adjuster', (random, round) => this.#adjust(random, round)),
    ]);
  }

  /** Now and then it empties its memory, or hangs up on DeepL's route, which is then not billed. */
  async #repeat({ accountId, key }, random, round) {
    // The texts move on, so that there are always some to learn.
    const sources = times(
      6,
      () => `${CANARY} again ${Math.floor(round / 2) + random.between(0, 9)}`,
    );
    const call = (path, options) =>
      this.client.call(round, key, path, {
        method: 'post',
        about: { kind: 'repeat', accountId, sources },
        ...options,
      });
    if (random.chance(0.03)) return call('/v1/memory', { method: 'delete' });
    const body = { segments: sources, sourceLang: 'en', targetLang: 'es', deadlineMs: 3000 };
    if (random.chance(0.7)) return call('/v1/requests', { body });
    return call('/v2/translate', {
      body: { text: sources, source_lang: 'en', target_lang: 'es' },
      headers: { Authorization: `DeepL-Auth-Key ${key}` },
      hangUpMs: random.between(50, 500),
    });
  }

  /** Each is sent until it is confirmed, and some once more. */
  async #adjust(random, round) {
    const { accountId } = random.pick(this.accounts);
    const amountMicros = String(random.pick([-1, 1]) * random.between(1, 10 ** 9));
    const body = { accountId, amountMicros, reason: `Adjustment ${round}` };
    this.adjustments.push(body);
    const options = {
      method: 'post',
      about: { kind: 'adjust' },
      body,
      headers: { 'Idempotency-Key': body.reason },
    };
    const send = (node) => this.client.call(node, ADMIN_TOKEN, '/v1/admin/adjustments', options);
    for (let sends = 0; (await send(round + sends)).exchange.status !== 201 && sends < 200; sends++)
      await sleep(PAUSE_MS);
    if (random.chance(0.3)) await send(round + 1);
  }

  /** For each account, those of the months that the run touched. */
  async statements(months) {
    const statements = [];
    for (const { key } of this.accounts) {
      for (const month of months) {
        const read = () =>
          this.client.call(0, key, `/v1/statement?month=${month}`, { about: { kind: 'usage' } });
        statements.push(
          await until(() => read().then(({ exchange, body }) => exchange.status === 200 && body)),
        );
      }
    }
    return statements;
  }
}
