import { createHash } from 'node:crypto';
import { Client } from '../support/client.js';
import { Fleet } from '../support/fleet.js';
import { fanfold } from '../support/process.js';
import { until } from '../support/until.js';
import { load } from './dump.js';
import { type Manifest, shout, STORED_ENV } from './write-database.js';

const ALL_TIME = 'from=2000-01-01&to=2999-01-01';
/** Wording may improve, and a cursor is opaque. */
const FREE_TO_CHANGE = ['title', 'detail', 'nextCursor'];

/**
 * Starts the checkout at `root` on a dump, one role after another, and returns what its users see
 * at each stage. The release's answers are the fixture, and the current build must give the same.
 */
export async function readDatabase(sql: string, manifest: Manifest, root?: string) {
  const fleet = await new Fleet().open(STORED_ENV);
  try {
    const originalTimes = await load(fleet.db, sql);
    const seen = await observe(fleet, manifest, root);
    return JSON.parse(JSON.stringify(seen), (name, value) =>
      FREE_TO_CHANGE.includes(name) ? undefined : comparable(value, originalTimes),
    );
  } finally {
    await fleet.close();
  }
}

function comparable(value: unknown, originalTimes: Map<string, string>) {
  if (typeof value !== 'string') return value;
  if (value.length > 2000) return `sha256:${createHash('sha256').update(value).digest('hex')}`;
  return originalTimes.get(value) ?? value.replace(/^\d{4}-.*Z$/, 'after the dump');
}

async function observe(fleet: Fleet, manifest: Manifest, root?: string) {
  const { db } = fleet;
  const { accounts, keys, requests, ledgerCursors } = manifest;
  const api = await fleet.start('api', {}, { root });
  const [admin, acme] = [fleet.admin(api), new Client(api.url, keys.live)];

  const get = async (client: Client, path: string) => (await client.get(path).expect(200)).body;
  const read = async ({ id }: { id: string }) => (await acme.get(`/v1/requests/${id}`)).body;
  const noneLeft = (rows: string) => until(async () => (await db.count(rows)) === 0);
  const requestsWhere = (matches: (name: string, fields?: object) => unknown) =>
    Object.fromEntries(
      Object.entries(requests).filter(([name, { fields }]) => matches(name, fields)),
    );

  async function resend({ fields }: { fields?: object }, name: string) {
    const { status, body } = await acme.wait(fields, {
      'Idempotency-Key': name,
      Prefer: 'respond-async',
    });
    return { status, requestId: body.id ?? body.record?.requestId };
  }
  async function totals() {
    const overQuota = await acme.submit({ engine: 'test', segments: ['x'.repeat(5001)] });
    const audit = await fanfold(['audit', '--json'], fleet.env, { root });
    return {
      usage: await get(admin, `/v1/admin/usage?${ALL_TIME}`),
      remainingCharacters: overQuota.body.remainingCharacters,
      audit: { exitCode: audit.code, ...JSON.parse(audit.stdout) },
    };
  }

  const opened = {
    accounts: await get(admin, '/v1/admin/accounts'),
    keys: await mapValues(accounts, (id) => get(admin, `/v1/admin/accounts/${id}/keys`)),
    access: await mapValues(
      keys,
      async (key) => (await new Client(api.url, key).get('/v1/usage')).status,
    ),
    engines: await get(acme, '/v1/engines'),
    prices: await get(admin, '/v1/admin/prices'),
    ledger: await get(admin, '/v1/admin/metering-records'),
    afterCursors: [
      await get(admin, `/v1/admin/metering-records?limit=1&after=${ledgerCursors.admin}`),
      await get(acme, `/v1/metering-records?limit=1&after=${ledgerCursors.customer}`),
    ],
    listed: (await get(acme, '/v1/requests')).data.map(({ id }) => id),
    requests: await mapValues(requests, read),
    resends: await mapValues(
      requestsWhere((_, fields) => fields),
      resend,
    ),
    totals: await totals(),
  };

  // The dump's lease and back-off would last an hour.
  await db.query("UPDATE segments SET lease_until = UTC_TIMESTAMP(3) WHERE status = 'processing'");
  fleet.engine.answer = shout;
  await fleet.start('worker', {}, { root });
  await noneLeft("segments WHERE status IN ('pending', 'processing')");
  const finished = {
    requests: await mapValues(
      requestsWhere((name) => name.startsWith('active')),
      read,
    ),
    engineCalls: fleet.engine.calls
      .map((call) => ({ ...call, at: undefined, aborted: undefined }))
      .sort((a, b) => a.requestId.localeCompare(b.requestId) || a.index - b.index),
  };

  await fleet.start('settler', {}, { root });
  await noneLeft("requests WHERE status = 'active'");
  await fleet.expire();
  await noneLeft('requests');
  const settled = {
    records: (await acme.records()).sort((a, b) => a.requestId.localeCompare(b.requestId)),
    totals: await totals(),
  };
  return { opened, finished, settled };
}

async function mapValues<T>(object: Record<string, T>, map: (value: T, name: string) => unknown) {
  const mapped: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(object)) mapped[name] = await map(value, name);
  return mapped;
}
