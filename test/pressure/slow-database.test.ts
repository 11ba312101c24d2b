import { afterAll, beforeAll, expect, it } from '@jest/globals';
import supertest from 'supertest';
import { postDeepl, postLibre } from '../compat/support.js';
import { Fleet } from '../support/fleet.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
/** The deadline and the promised 2 s, with a margin. A lock conflict alone is retried for 8 s. */
const LIMIT_MS = 5000;
const FIELDS = { segments: ['one'], deadlineMs: 500 };
let api, otherApi;

beforeAll(async () => {
  await fleet.open({ COMPAT_DEADLINE_MS: '1000', DATABASE_POOL_SIZE: '4' });
  [api, otherApi] = await Promise.all(['api', 'api', 'worker'].map((role) => fleet.start(role)));
});
afterAll(() => fleet.close());

async function timed(call) {
  const sentAt = performance.now();
  const { status } = await call;
  return { status, inTime: performance.now() - sentAt < LIMIT_MS };
}

it.each(['api_keys', 'engines', 'requests', 'segments'])(
  'answers on every route in time while %s is locked, with a key that the node has not seen',
  async (table) => {
    const known = await fleet.customer(otherApi);
    const { id } = (await known.submit({ segments: ['one'] }).expect(200)).body;
    const customer = known.via(api);
    const backup = await fleet.db.begin();
    await backup.query(`LOCK TABLES ${table} WRITE`);
    const calls = [
      customer.submit(FIELDS),
      customer.submit(FIELDS).set('Idempotency-Key', 'once'),
      customer.submit(FIELDS).set('Prefer', 'respond-async'),
      customer.submit(FIELDS).set('Accept', 'text/event-stream'),
      customer.post('/v1/requests?deadlineMs=500', 'one').type('text/plain'),
      customer.post(`/v1/requests/${id}/resume`, { deadlineMs: 500 }),
      postDeepl(customer, { text: ['one'], source_lang: 'EN', target_lang: 'ES' }),
      postLibre(customer, '/translate', { q: 'one', source: 'en', target: 'es' }),
    ];
    const replies = await Promise.all(calls.map(timed)).finally(() =>
      backup.query('UNLOCK TABLES'),
    );
    expect(replies).toEqual(calls.map(() => ({ status: 503, inTime: true })));
    await until(async () => (await customer.wait({ segments: ['two'] })).body.partial === false);
  },
);

it('answers in time while locked rows fill the pool, and stores nothing afterwards', async () => {
  const customers = await Promise.all(times(12, () => fleet.customer(api)));
  for (const customer of customers) await customer.submit({ segments: ['one'] }).expect(200);
  const before = await fleet.db.count('requests');
  const holder = await fleet.db.begin();
  await holder.query('SELECT * FROM account_months FOR UPDATE');
  const replies = await Promise.all(customers.map((customer) => timed(customer.submit(FIELDS))));
  await holder.rollback();
  expect(replies).toEqual(times(12, () => ({ status: 503, inTime: true })));
  await customers[0].submit({ segments: ['one'] }).expect(200);
  expect(await fleet.db.count('requests')).toBe(before + 1);
});

/** Has every `event` on `table` fail with a server error number, while `work` runs. */
async function failing(event, table, errno, work) {
  await fleet.db.query(
    `CREATE TRIGGER failing BEFORE ${event} ON ${table} FOR EACH ROW
     SIGNAL SQLSTATE '08S01' SET MYSQL_ERRNO = ${errno}`,
  );
  await work().finally(() => fleet.db.query('DROP TRIGGER failing'));
}

it.each([1047, 9001, 9002, 9004])("takes a cluster's error %i for an outage", async (errno) => {
  const customer = await fleet.customer(api);
  await failing('INSERT', 'requests', errno, async () => {
    expect((await customer.submit(FIELDS).expect(503)).body.code).toBe('unavailable');
  });
});

it('keeps a finished result through such an outage', async () => {
  const customer = await fleet.customer(api);
  const worker = fleet.processes.find(({ role }) => role === 'worker');
  fleet.engine.hold();
  const id = await customer.enqueue({ segments: ['kept'] });
  await until(() => fleet.engine.held.length === 1);
  await failing('UPDATE', 'segments', 1047, async () => {
    const logged = worker.output.length;
    fleet.engine.resume();
    await until(() => /ER_UNKNOWN_COM_ERROR/.test(worker.output.slice(logged)));
  });
  await until(async () => (await customer.read(id)).status === 'completed');
  expect((await customer.read(id)).segments[0].result).toBe('KEPT');
});

it('is not ready while the disk is full, though small writes still pass', async () => {
  const customer = await fleet.customer(api);
  await supertest(api.url).get('/health/ready').expect(200);
  await failing('INSERT', 'segments', 1114, async () => {
    await customer.submit(FIELDS).expect(503);
    const { body } = await supertest(api.url).get('/health/ready').expect(503);
    expect(body.detail).toMatch(/disk/);
  });
});
