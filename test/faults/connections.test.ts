import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
const proxy = new DatabaseProxy();
let api, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ LEASE_MS: '1500' }));
  fleet.env.DATABASE_URL = (await proxy.start(fleet.db.url)).url;
  [api] = await Promise.all([fleet.start('api'), fleet.start('worker,settler')]);
});
afterEach(() => {
  proxy.thaw();
  engine.reset();
  expect(fleet.processes.map(({ running }) => running)).toEqual([true, true]);
});
afterAll(async () => {
  await fleet.close();
  await proxy.stop();
});

const ADMISSION = /INSERT INTO segments/;
const CLAIM = /SET status = 'processing'/;
const WRITE_BACK = /output_characters = /;
const SETTLEMENT = /INSERT INTO usage_days/;

it.each([
  ['an admission', [ADMISSION], true],
  ['a claim', [CLAIM], true],
  ['the commit of a claim', [CLAIM, /COMMIT/], true],
  ['a write-back that is lost', [WRITE_BACK], false],
  ['a write-back that arrives', [WRITE_BACK], true],
  ['a close', [/UPDATE requests r SET/], true],
  ['a settlement', [SETTLEMENT], true],
  ['a lost commit of a settlement', [SETTLEMENT, /COMMIT/], false],
  ['the commit of a settlement', [SETTLEMENT, /COMMIT/], true],
])('answers and bills once when the connection is cut in %s', async (_, statements, delivered) => {
  const customer = await fleet.customer(api);
  const cut = proxy.cutAt(statements, { delivered });
  const { body } = await customer.wait({ text: 'hello' });
  expect(body.text).toBe('HELLO');
  await fleet.settled(customer, body.id);
  await cut;
  expect(await customer.usage()).toMatchObject({ requests: 1, inputCharacters: 5 });
  expect(engine.calls).toHaveLength(1);
});

it.each([true, false])(
  'says that the outcome is unknown when the commit of an admission is cut (arrived: %s)',
  async (delivered) => {
    const customer = await fleet.customer(api);
    const send = () => customer.wait({ text: 'hello' }, { 'Idempotency-Key': 'once' });
    proxy.cutAt([ADMISSION, /COMMIT/], { delivered });
    const unknown = await send();
    expect([unknown.status, unknown.body.code]).toEqual([503, 'outcome_unknown']);

    const { body } = await send();
    expect([body.text, body.id === unknown.body.requestId]).toEqual(['HELLO', delivered]);
    expect((await customer.usage()).requests).toBe(1);
  },
);

it('answers 503 in time while the server is frozen, and carries on afterwards', async () => {
  const customer = await fleet.customer(api);
  engine.hold();
  const sentAt = performance.now();
  const [hurried, patient] = [2000, 60_000].map((deadlineMs) =>
    customer.wait({ text: 'a', deadlineMs }),
  );
  await until(() => engine.held.length === 2);
  proxy.freeze();
  engine.resume();

  const newcomers = await Promise.all(times(30, () => customer.wait({ text: 'b' })));
  expect(newcomers.map(({ body }) => body.code)).toEqual(times(30, () => 'unavailable'));
  const { body, headers } = await hurried;
  expect(performance.now() - sentAt).toBeLessThan(8000);
  expect([body.code, headers['retry-after']]).toEqual(['outcome_unknown', '1']);
  await customer.get('/health/live').expect(200);
  await customer.get('/health/ready').expect(503);
  // MySQL would count each abandoned handshake against this host, and block it after 100.
  const connections = proxy.connections;
  for (let n = 0; n < 5; n++) await customer.submit({ text: 'c' }).expect(503);
  expect(proxy.connections - connections).toBeLessThan(5);

  proxy.thaw();
  expect((await patient).body.text).toBe('A');
  expect(await fleet.settled(customer, body.requestId)).toMatchObject({ lateSegments: 1 });
  expect(engine.calls).toHaveLength(2);
  expect((await customer.usage()).requests).toBe(2);
});

it('refuses, and stores nothing, when an admission cannot get its lock in time', async () => {
  const customer = await fleet.customer(api);
  await customer.wait({ text: 'first' });
  const blocker = await fleet.db.begin();
  await blocker.query('SELECT * FROM account_months FOR UPDATE');
  expect((await customer.wait({ text: 'a', deadlineMs: 100 })).body.code).toBe('unavailable');
  await blocker.commit();
  await customer.wait({ text: 'second' });
  expect(await customer.usage()).toMatchObject({ requests: 2, inputCharacters: 11 });
});

it('polls for all its waiters in one statement', async () => {
  const customer = await fleet.customer(api);
  engine.hold();
  const waiting = times(30, () => customer.wait({ text: 'a' }));
  const polls = () =>
    proxy.sent.filter((sql) => /FROM requests r FORCE INDEX \(PRIMARY\) WHERE/.test(sql));
  await until(() => polls().some((sql) => sql.match(/'[\w-]{36}'/g).length === 30));
  engine.resume();
  expect((await Promise.all(waiting)).map(({ body }) => body.text)).toEqual(times(30, () => 'A'));
});
