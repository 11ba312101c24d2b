import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../support/fleet.js';
import { now } from './clock.js';
import { useFreeRoutes } from './free-routes.js';
import { Spenders } from './spenders.js';
import { SubmissionRunner } from './submission-runner.js';
import { NEIGHBOURS, randomResume, randomSubmission, SIZES } from './submissions.js';
import { Pace } from './pace.js';
import { Random } from './random.js';
import { CANARY, PLAN_PRICES, PRICES } from './settings.js';
import { RecordingClient } from './recording-client.js';
import { Regulars } from './regulars.js';
import { Webhooks } from './webhooks.js';

/** The most that wait for an answer at once, in each size. */
const CALLERS = 24;
/** Seven new processes compile their code under load, which stalls a small machine for seconds. */
const WARM_UP_MS = 15_000;
/** Characters for each minute of the run. Small enough to be used up during it. */
const QUOTAS = [null, null, null, null, null, null, 15_000, 40_000];

/** The customers, and a reader that follows the ledger while they work. */
export class Load {
  client;
  accounts = [];
  submissions = [];
  followed = [];
  warmAt;
  #customers = new Map();
  #pester;
  #cursor;
  #pace = new Pace();
  #uncalledSince = new Map();
  #going = true;
  #afterwards = [];

  constructor(
    readonly cluster,
    readonly seed,
    readonly marginMs,
  ) {
    this.client = new RecordingClient(cluster);
    this.regulars = new Regulars(this.client, seed);
    this.spenders = new Spenders(this.client, seed);
    this.webhooks = new Webhooks(seed);
  }

  get facts() {
    const { submissions, followed, client, warmAt } = this;
    return {
      warmAt,
      submissions,
      followed,
      exchanges: client.exchanges,
      regulars: this.regulars.accounts.map(({ accountId }) => accountId),
      adjustments: this.regulars.adjustments,
      topUps: this.spenders.topUps,
      subscribers: this.webhooks.subscribers,
      deliveries: this.webhooks.deliveries,
    };
  }

  async openAccounts(minutes) {
    const { fleet, apiNodes } = this.cluster;
    for (const [engine, price] of Object.entries(PRICES)) {
      await fleet.admin(apiNodes[0]).call('put', `/v1/admin/prices/${engine}`, price).expect(200);
    }
    await this.webhooks.start();
    const quotas = QUOTAS.map((quota) => quota && Math.ceil(quota * minutes));
    for (const monthlyCharacterLimit of [
      ...quotas,
      ...NEIGHBOURS.map(({ quota }) => quota ?? null),
    ]) {
      // Their texts never recur, but their results are copied under every fault.
      const memoryDays = this.accounts.length % 2;
      const customer = await fleet.customer(apiNodes[0], { monthlyCharacterLimit, memoryDays });
      const { accountId, key } = customer;
      const hasPlan = this.accounts.length % 3 === 0;
      if (hasPlan) await givePlan(fleet.admin(apiNodes[0]), accountId);
      if (this.accounts.length % 4 > 0)
        await this.webhooks.subscribe(fleet.admin(apiNodes[0]), accountId);
      this.accounts.push({ id: accountId, monthlyCharacterLimit, hasPlan });
      this.#customers.set(accountId, { key, glossaryId: await addGlossary(customer) });
    }
    await this.regulars.openAccounts(fleet, apiNodes[0]);
    await this.spenders.openAccounts(fleet, apiNodes[0], minutes, givePlan);
    this.#pester = await fleet.customer(apiNodes[0]);
  }

  async runUntil(ended) {
    this.warmAt = now() + WARM_UP_MS;
    const stopped = ended.finally(() => (this.#going = false));
    const ledgerReader = async () => {
      while (this.#going) await Promise.all([this.followLedger(), sleep(250)]);
    };
    const neighbours = NEIGHBOURS.flatMap((neighbour, at) => {
      const { id } = this.accounts[QUOTAS.length + at];
      return neighbour.callers.map((fields, n) => this.#neighbour(id, neighbour.role, n, fields));
    });
    const callers = Object.keys(SIZES).map((size) => this.#keepSending(size, stopped));
    const repeatedly = (pauseMs, act) => this.#pace.repeat(() => this.#going, pauseMs, act);
    await Promise.all([
      stopped,
      ledgerReader(),
      this.regulars.run(repeatedly),
      this.spenders.run(repeatedly),
      useFreeRoutes(this.client, this.#pester.key, this.seed, () => this.#going),
      ...neighbours,
      ...callers,
    ]);
    await Promise.all(this.#afterwards);
  }

  /** Is told of each call that reaches an engine. */
  called(submission) {
    const sentAt = this.#uncalledSince.get(submission);
    if (this.#uncalledSince.delete(submission)) this.#pace.started(now() - sentAt);
  }

  /** Each size has an equal share of the rate, so that large requests do not crowd out small ones. */
  async #keepSending(size, stopped) {
    const waiting = new Set();
    for (let count = 0; this.#going; count++) {
      const id = `${size}.${count}`;
      const random = new Random(this.seed, 'submission', id);
      const { id: accountId } = this.accounts[count % QUOTAS.length];
      const submission = randomSubmission(id, accountId, size, random);
      if (size === 'small') this.#uncalledSince.set(id, now());
      const answered = this.#run(submission, random).finally(() => waiting.delete(answered));
      waiting.add(answered);
      this.#afterwards.push(answered.then((runner) => this.#followUp(runner)));
      const pauseMs = Object.keys(SIZES).length * this.#pace.msFor(submission);
      await Promise.race([sleep(pauseMs), stopped]);
      if (waiting.size >= CALLERS) await Promise.race(waiting);
    }
  }

  async #neighbour(accountId, role, number, fieldsOf) {
    for (let count = 0; this.#going; count++) {
      const id = `${role}-${number}.${count}`;
      const submission = { id, accountId, role, ...fieldsOf(this.marginMs) };
      await Promise.all([this.#run(submission, new Random(this.seed, id)), sleep(1000)]);
    }
  }

  async #run(submission, random, first) {
    this.submissions.push(submission);
    const customer = this.#customers.get(submission.accountId);
    const runner = new SubmissionRunner(submission, customer, this.client, random, first);
    await runner.run();
    return runner;
  }

  /** Reads the request again, and meanwhile may resume it, and resume the resume. */
  async #followUp(runner) {
    const resumeIt = async () => {
      const random = new Random(this.seed, 'resume', runner.submission.id);
      const resume = runner.view && randomResume(runner.submission, runner.view, random);
      if (resume && this.#going) await this.#followUp(await this.#run(resume, random, runner));
    };
    await Promise.all([runner.recheck(), resumeIt()]);
  }

  /** Reads one page on from the cursor. Resolves to whether that was the end. */
  async followLedger() {
    const path = `/v1/admin/metering-records?limit=1000${this.#cursor ? `&after=${this.#cursor}` : ''}`;
    const { exchange, body } = await this.client.call(this.followed.length, ADMIN_TOKEN, path, {
      about: { kind: 'ledger' },
    });
    if (exchange.status !== 200) return false;
    this.#pace.measured(exchange.to - exchange.from);
    this.followed.push(...body.data);
    this.#cursor = body.nextCursor ?? this.#cursor;
    return body.data.length === 0;
  }

  /** Resolves to undefined if the API does not answer. */
  async usageOf(accountId) {
    const path = '/v1/usage?from=2000-01-01&to=3000-01-01';
    const { exchange, body } = await this.client.call(0, this.#customers.get(accountId).key, path, {
      about: { kind: 'usage' },
    });
    return exchange.status === 200 ? body : undefined;
  }
}

async function givePlan(admin, accountId) {
  const path = `/v1/admin/accounts/${accountId}`;
  const engines = Object.keys(PRICES);
  await admin.call('patch', path, { engines, defaultEngine: 'test' }).expect(200);
  for (const [engine, price] of Object.entries(PLAN_PRICES)) {
    await admin.call('put', `${path}/prices/${engine}`, price).expect(200);
  }
}

/** Its one term is in every segment, and its target shows whose glossary a call was given. */
async function addGlossary(customer) {
  const entries = [{ source: CANARY, target: customer.accountId }];
  const glossary = { name: 'Chaos', sourceLang: 'en', targetLang: 'es', entries };
  return (await customer.post('/v1/glossaries', glossary).expect(201)).body.id;
}
