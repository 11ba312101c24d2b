import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { deeplOf, postDeepl, postLibre } from '../compat/support.js';
import { Client } from '../support/client.js';
import { Fleet } from '../support/fleet.js';
import { until } from '../support/until.js';

const fleet = new Fleet();
const HELLO = { text: 'Hello', sourceLang: 'en', targetLang: 'en-XA' };
const priceOf = (micros) => ({
  inputMicrosPerMillion: `${micros}000000`,
  outputMicrosPerMillion: '0',
});
let api, admin;

beforeAll(async () => {
  await fleet.open({ ENGINES: 'test,pseudo', DEFAULT_ENGINE: 'test' });
  api = await fleet.start('all');
  admin = fleet.admin(api);
  await admin.call('put', '/v1/admin/prices/test', priceOf(10)).expect(200);
});
afterEach(() => fleet.engine.reset());
afterAll(() => fleet.close());

const accountOf = ({ accountId }) => `/v1/admin/accounts/${accountId}`;
const listed = async (client, path) => (await client.get(path).expect(200)).body.data;

it('shows and runs only the engines of an account, on every route', async () => {
  const customer = await fleet.customer(api);
  const { body: earlier } = await customer.submit(HELLO).expect(200);
  await admin.call('patch', accountOf(customer), { engines: ['pseudo'] }).expect(200);
  fleet.engine.reset();

  expect(await listed(customer, '/v1/engines')).toMatchObject([{ name: 'pseudo' }]);
  expect(await listed(customer, '/v1/prices')).toMatchObject([{ engine: 'pseudo' }]);
  expect((await customer.submit(HELLO).expect(200)).body.engine).toBe('pseudo');
  for (const refused of [
    () => customer.submit({ ...HELLO, engine: 'TEST' }),
    () => customer.submit({ ...HELLO, engine: 'unpublished' }),
    () => customer.post('/v1/estimates', { ...HELLO, engine: 'test' }),
    () => customer.post(`/v1/requests/${earlier.id}/resume`, {}),
  ]) {
    expect((await refused().expect(403)).body.code).toBe('engine_not_allowed');
  }
  await postDeepl(customer, { text: 'Hello', target_lang: 'it' }).expect(400);
  await postLibre(customer, '/translate', { q: 'Hello', source: 'en', target: 'it' }).expect(400);
  expect((await deeplOf(customer).getTargetLanguages()).map(({ code }) => code)).toEqual(['en-XA']);
  expect(fleet.engine.calls).toEqual([]);
});

it("takes an account's default engine, which must be one that it may use", async () => {
  const customer = await fleet.customer(api, { defaultEngine: 'pseudo' });
  expect((await customer.submit(HELLO).expect(200)).body.engine).toBe('pseudo');
  await admin.call('patch', accountOf(customer), { engines: ['test'] }).expect(400);
  expect((await admin.get(accountOf(customer))).body.engines).toBeNull();
});

it('bills an account its own price, as it stood at admission, and shows it to no other', async () => {
  const [customer, other] = [await fleet.customer(api), await fleet.customer(api)];
  const path = `${accountOf(customer)}/prices/test`;
  await admin.get(path).expect(404);
  const { body: price } = await admin.call('put', path, priceOf(3)).expect(200);
  expect((await admin.get(path)).body).toEqual(price);
  expect(await listed(customer, '/v1/prices')).toContainEqual(price);
  expect(await listed(other, '/v1/prices')).toContainEqual({ ...price, ...priceOf(10) });
  expect((await other.submit(HELLO)).body.amountMicros).toBe('50');

  fleet.engine.hold();
  const id = await customer.enqueue(HELLO);
  await admin.call('delete', path).expect(204);
  fleet.engine.resume();
  expect((await fleet.settled(customer, id)).amountMicros).toBe('15');
  expect((await customer.submit(HELLO)).body.amountMicros).toBe('50');
});

it('names a key, notes its use once a minute, and refuses it once it has expired', async () => {
  const keys = `${accountOf(await fleet.customer(api))}/keys`;
  for (const expiresAt of ['2020-01-01', '2999-01-01T10:00', 'tomorrow'])
    await admin.post(keys, { expiresAt }).expect(400);
  const { body } = await admin
    .post(keys, { name: 'Shop', expiresAt: '2999-01-01T10:00:00+02:00' })
    .expect(201);
  expect(body).toMatchObject({
    name: 'Shop',
    expiresAt: '2999-01-01T08:00:00.000Z',
    lastUsedAt: null,
  });
  const shop = new Client(api.url, body.key);
  const lastUse = async () => (await listed(admin, keys)).at(-1).lastUsedAt;
  const age = (column) =>
    fleet.db.query(
      `UPDATE api_keys SET ${column} = UTC_TIMESTAMP(3) - INTERVAL 2 MINUTE WHERE id = ?`,
      [body.id],
    );

  await shop.usage();
  const first = await until(lastUse);
  await shop.submit(HELLO).expect(200);
  expect(await lastUse()).toBe(first);
  await age('last_used_at');
  await shop.usage();
  await until(async () => (await lastUse()) > first);
  await age('expires_at');
  expect((await shop.get('/v1/usage').expect(401)).body.detail).toMatch(/expired/);
});

it('records each change by an admin, without secrets, and none that was refused', async () => {
  const customer = await fleet.customer(api);
  const { accountId, keyId } = customer;
  const account = accountOf(customer);
  await admin.call('patch', account, { memoryDays: 7 }).expect(200);
  await admin.call('patch', account, { engines: [], defaultEngine: 'test' }).expect(400);
  await admin.call('put', `${account}/prices/test`, priceOf(1)).expect(200);
  await admin.call('delete', `${account}/prices/test`).expect(204);
  await admin
    .post('/v1/admin/adjustments', { accountId, amountMicros: '-1', reason: 'Sorry' })
    .expect(201);
  const glossary = { name: 'A', sourceLang: 'en', targetLang: 'es', entries: [] };
  const { body } = await customer.post('/v1/glossaries', glossary).expect(201);
  await admin.call('delete', `${account}/glossaries/${body.id}`).expect(204);
  await admin.call('delete', `${account}/memory`).expect(204);
  fleet.engine.hold();
  await admin.post(`/v1/admin/requests/${await customer.enqueue(HELLO)}/cancel`).expect(200);
  await admin.call('delete', `${account}/keys/${keyId}`).expect(204);
  await admin.call('delete', '/v1/admin/engines/pseudo').expect(204);

  const changes = await listed(admin, `/v1/admin/changes?accountId=${accountId}`);
  expect(changes.map(({ action }) => action)).toEqual([
    'account.create',
    'key.create',
    'account.change',
    'price.set',
    'price.delete',
    'adjustment.create',
    'glossary.delete',
    'memory.clear',
    'request.cancel',
    'key.revoke',
  ]);
  expect(changes[2].details).toEqual({ memoryDays: 7 });
  const all = await listed(admin, '/v1/admin/changes');
  expect([all[0].action, all.at(-1).action]).toEqual(['price.set', 'engine.withdraw']);
  expect(JSON.stringify(all)).not.toMatch(new RegExp(`ff_|${admin.key}|hash`));
});

it('creates one account for each Idempotency-Key, even after it has been changed', async () => {
  const fields = { name: 'Sent twice', engines: ['test'], monthlyCharacterLimit: null };
  const create = (body) => admin.post('/v1/admin/accounts', body).set('Idempotency-Key', 'once');
  const replies = await Promise.all([1, 2, 3, 4].map(() => create(fields).expect(201)));
  const [{ id }] = replies.map(({ body }) => body);
  expect(replies.map(({ body }) => body.id)).toEqual([id, id, id, id]);
  await admin.call('patch', `/v1/admin/accounts/${id}`, { suspended: true }).expect(200);
  expect((await create(fields).expect(201)).body).toMatchObject({ id, suspended: true });
  expect((await create({ name: 'Another' }).expect(422)).body.code).toBe('idempotency_mismatch');
  expect(await listed(admin, `/v1/admin/changes?accountId=${id}`)).toMatchObject([
    { action: 'account.create' },
    { action: 'account.change' },
  ]);
});

it('pages through unsettled requests from the newest', async () => {
  const customer = await fleet.customer(api);
  const ids = [];
  while (ids.length < 3) ids.unshift(await customer.enqueue(HELLO));
  const { body } = await customer.get('/v1/requests?order=desc&limit=2').expect(200);
  const rest = await listed(customer, `/v1/requests?order=desc&after=${body.nextCursor}`);
  expect([...body.data, ...rest].map(({ id }) => id)).toEqual(ids);
});
