import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../support/fleet.js';
import { times, until } from '../support/until.js';
import { Random } from './random.js';
import { CANARY } from './settings.js';

const CALLERS = 2;
const PAUSE_MS = 1200;
const TOP_UP = { micros: 20_000, everyMs: 5000 };
/** Micros for each minute of the run. Small enough to be used up during it. */
const CAP = 150_000;

/**
 * Accounts whose first engine fails them, so that a backup takes over: with no limit, under a cap,
 * under a key's cap, and prepaid. An account on a plan has a price that is known at admission.
 * Their calls have the kinds `spend` and `adjust`.
 */
export class Spenders {
  accounts = [];
  topUps = [];

  constructor(
    readonly client,
    readonly seed,
  ) {}

  async openAccounts(fleet, api, minutes, givePlan) {
    const admin = fleet.admin(api);
    const cap = String(Math.ceil(CAP * minutes));
    const kinds = [
      {},
      { cap },
      { keyCap: cap, hasPlan: true },
      { prepaid: true },
      { prepaid: true, hasPlan: true },
    ];
    for (const kind of kinds) {
      const limits = { prepaid: kind.prepaid, monthlyAmountLimitMicros: kind.cap };
      const { accountId: id } = await fleet.customer(api, limits);
      if (kind.hasPlan) await givePlan(admin, id);
      const issued = await admin.post(`/v1/admin/accounts/${id}/keys`, {
        monthlyAmountLimitMicros: kind.keyCap,
      });
      this.accounts.push({ id, key: issued.body.key, ...kind });
    }
  }

  run(repeatedly) {
    return Promise.all(
      this.accounts.flatMap((account, at) => [
        ...times(CALLERS, (n) =>
          repeatedly(PAUSE_MS, (round) => this.#spend(account, `spender-${at}-${n}.${round}`)),
        ),
        account.prepaid && repeatedly(TOP_UP.everyMs, (round) => this.#topUp(account, round)),
      ]),
    );
  }

  /** Waits, hangs up, or leaves the request to housekeeping and then reads or cancels it. */
  async #spend({ id: accountId, key }, spending, random = new Random(this.seed, spending)) {
    const segments = times(random.between(2, 12), (index) => `${CANARY} ${index} paid`);
    const maxAmountMicros = random.chance(0.2) ? String(random.between(100, 3000)) : undefined;
    const about = { kind: 'spend', accountId, spending, maxAmountMicros };
    const call = (path, options) =>
      this.client.call(random.between(0, 1), key, `/v1/requests${path}`, { about, ...options });
    const isAsync = random.chance(0.4);
    const deadlineMs = random.between(1500, 4000);
    const params = { submission: spending, texts: 'breaking' };
    const { exchange } = await call('', {
      method: 'post',
      body: {
        segments,
        engine: 'test',
        backupEngine: 'batched',
        maxAmountMicros,
        deadlineMs,
        whenBusy: 'queue',
        params,
      },
      headers: isAsync ? { Prefer: 'respond-async' } : {},
      hangUpMs: random.chance(0.1) ? random.between(100, 2000) : undefined,
    });
    if (exchange.status !== 202) return;
    await sleep(random.between(0, deadlineMs));
    const path = `/${exchange.view.id}`;
    await (random.chance(0.3) ? call(`${path}/cancel`, { method: 'post' }) : call(path, {}));
  }

  /** Each is sent until it is confirmed. */
  async #topUp({ id: accountId }, round) {
    const body = { accountId, amountMicros: String(-TOP_UP.micros), reason: `Top-up ${round}` };
    const headers = { 'Idempotency-Key': `${accountId} ${round}` };
    const options = { method: 'post', about: { kind: 'adjust' }, body, headers };
    this.topUps.push(body);
    const send = (node) => this.client.call(node, ADMIN_TOKEN, '/v1/admin/adjustments', options);
    for (let sends = 0; (await send(sends)).exchange.status !== 201 && sends < 200; sends++)
      await sleep(500);
  }

  /** The accounts, each with its quota as it is shown now. */
  async withQuotas() {
    const accounts = [];
    for (const { key, ...account } of this.accounts) {
      const read = () => this.client.call(0, key, '/v1/quota', { about: { kind: 'usage' } });
      const quota = await until(() =>
        read().then(({ exchange, body }) => exchange.status === 200 && body),
      );
      accounts.push({ ...account, quota });
    }
    return accounts;
  }
}
