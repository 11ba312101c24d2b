import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import supertest from 'supertest';
import { ADMIN_TOKEN, Fleet } from '../support/fleet.js';
import { until } from '../support/until.js';

const fleet = new Fleet();
let api, customer, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open());
  const gone = { ENGINES: 'gone', ENGINE_GONE_TYPE: 'http', ENGINE_GONE_URL: engine.url };
  const starting = [fleet.start('api'), fleet.start('worker', gone), fleet.start('worker')];
  const [node, worker] = await Promise.all(starting);
  await worker.stop('SIGKILL');
  await fleet.db.query(
    "UPDATE workers SET seen_at = seen_at - INTERVAL 1 MINUTE WHERE engine = 'gone'",
  );
  customer = await fleet.customer((api = node));
});
afterEach(() => engine.reset());
afterAll(() => fleet.close());

const reasonFor = async (fields) =>
  (await customer.submit({ segments: ['one'], deadlineMs: 1500, ...fields }).expect(200)).body
    .reason;
const reportOf = async (name) =>
  (await fleet.admin(api).get('/v1/admin/queue')).body.engines.find((one) => one.engine === name);

it('shows which engines have a worker, and routes round one that has none', async () => {
  const { body } = await customer.get('/v1/engines').expect(200);
  expect(body.data.map(({ name, available }) => [name, available])).toEqual([
    ['gone', false],
    ['test', true],
  ]);
  expect(await reportOf('gone')).toMatchObject({ workers: 0, slots: 0 });
  expect(await reportOf('test')).toMatchObject({ workers: 1, slots: 10, lastError: null });
  expect((await customer.wait({ segments: ['one'] })).body).toMatchObject({
    engine: 'test',
    reason: null,
  });
});

it('admits work for an engine with no worker, and says why it is partial', async () => {
  expect(await reasonFor({ engine: 'gone', whenBusy: 'refuse' })).toBe('no_worker');
});

it('tells a slow engine from failed segments and from a cancel', async () => {
  engine.hold();
  expect(await reasonFor()).toBe('slow_engine');
  const id = await customer.enqueue({ segments: ['one'] });
  expect((await customer.read(id)).reason).toBeNull();
  expect((await customer.post(`/v1/requests/${id}/cancel`)).body.reason).toBe('cancelled');
  engine.answer = () => ({ status: 400 });
  expect(await reasonFor({ deadlineMs: 30_000 })).toBe('failed_segments');
});

it('tells a healthy backlog from one that is about to be late', async () => {
  const waiting = { segments: ['one'], engine: 'gone' };
  await customer.enqueue({ ...waiting, deadlineMs: 3_600_000 });
  await until(async () => (await reportOf('gone')).oldestWaitMs > 500);
  expect((await reportOf('gone')).deadlineUsed).toBeLessThan(0.1);
  await customer.enqueue({ ...waiting, deadlineMs: 4000 });
  await until(async () => (await reportOf('gone')).deadlineUsed > 0.25);
});

it('reports a paused engine with its last error, to the caller and the operator', async () => {
  engine.answer = () => ({ status: 503, headers: { 'Retry-After': '60' } });
  expect(await reasonFor()).toBe('engine_paused');
  const report = await until(async () => {
    const latest = await reportOf('test');
    return latest.pausedUntil && latest;
  });
  expect(report.lastError).toEqual({
    code: expect.any(String),
    status: 503,
    at: expect.any(String),
  });
  const { text } = await supertest(api.url).get('/metrics').auth(ADMIN_TOKEN, { type: 'bearer' });
  expect(text).toMatch(/^fanfold_engine_workers\{.*engine="test".*\} 1$/m);
  expect(text).toMatch(/^fanfold_engine_paused_until_seconds\{.*engine="test".*\} [1-9]/m);
});
