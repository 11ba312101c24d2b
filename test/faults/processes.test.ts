import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeAll, afterAll, expect, it } from '@jest/globals';
import supertest from 'supertest';
import { Fleet } from '../support/fleet.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
let api, customer, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ LEASE_MS: '1500' }));
  [api] = await Promise.all([fleet.start('api,settler'), fleet.start('worker')]);
  customer = await fleet.customer(api);
});
afterEach(async () => {
  engine.reset();
  await Promise.all(fleet.processes.splice(1).map((node) => node.stop('SIGKILL')));
});
afterAll(() => fleet.close());

const results = (body) =>
  body.segments.map(({ result, error, status }) => result ?? error?.code ?? status);
const readiness = async (node) => (await supertest(node.url).get('/health/ready')).status;

it('renews the lease of a call that outlasts it', async () => {
  engine.hold();
  const waiting = customer.wait({ text: 'long' });
  await until(() => engine.held.length === 1);
  await fleet.start('worker');
  await until(() => performance.now() - engine.calls[0].at > 4000);
  engine.resume();
  expect((await waiting).body.text).toBe('LONG');
  expect(engine.calls).toHaveLength(1);
});

it('takes over from a paused worker, which then neither writes nor goes on calling', async () => {
  const paused = await fleet.start('worker');
  engine.hold();
  const id = await customer.enqueue({ segments: ['answered', 'hanging'] });
  await until(() => engine.held.length === 2);
  paused.signal('SIGSTOP');
  engine.release(({ text }) => text === 'answered');

  const answers = [];
  engine.answer = () => new Promise((resolve) => answers.push(resolve));
  await fleet.start('worker');
  await until(() => answers.length === 2);
  paused.signal('SIGCONT');
  await until(() => engine.held.length === 0 && paused.output.includes('lost leases'));
  expect((await customer.read(id)).counts.done).toBe(0);

  for (const answer of answers) answer('second');
  await until(async () => (await customer.read(id)).status === 'completed');
  expect(results(await customer.read(id))).toEqual(['second', 'second']);
  expect(await fleet.settled(customer, id)).toMatchObject({
    billedSegments: 2,
    outputCharacters: 12,
  });
});

it('gives its caller the bill if an API node is paused until the request is settled', async () => {
  const [paused] = await Promise.all([fleet.start('api'), fleet.start('worker')]);
  engine.hold();
  const waiting = customer.via(paused).wait({ text: 'late', deadlineMs: 60_000 });
  await until(() => engine.held.length === 1);
  paused.signal('SIGSTOP');
  engine.resume();
  const record = await fleet.settled(customer, engine.calls[0].requestId);
  paused.signal('SIGCONT');

  const { status, body } = await waiting;
  expect([status, body.code]).toEqual([410, 'settled']);
  expect(body.record).toMatchObject({ requestId: record.requestId, billedSegments: 1 });
});

it('fails a segment that kills its workers, and none of those claimed with it', async () => {
  let worker = await fleet.start('worker');
  let crashes = 0;
  engine.answer = async ({ text }) => {
    if (text === 'poison') worker.signal('SIGKILL');
    await sleep(text === 'poison' ? 2000 : 300);
    return text;
  };
  const waiting = customer.wait({ segments: ['a', 'b', 'poison', 'c'], deadlineMs: 100_000 });
  while (crashes++ < 3) {
    await worker.exited;
    // It may be killed before it is seen to serve.
    fleet.start('worker').catch(() => undefined);
    worker = fleet.processes.at(-1);
  }
  const { body } = await waiting;
  expect(results(body)).toEqual(['a', 'b', 'worker_lost', 'c']);
  expect(await fleet.settled(customer, body.id)).toMatchObject({ inputCharacters: 3 });
}, 120_000);

it('on SIGTERM, a worker claims no more, finishes what it can and hands back the rest', async () => {
  const env = {
    SHUTDOWN_GRACE_MS: '3000',
    WORKER_CONCURRENCY: '2',
    OPS_PORT: '0',
    LEASE_MS: '60000',
  };
  const worker = await fleet.start('worker', env);
  expect(await readiness(worker)).toBe(200);
  await supertest(worker.url).get('/v1/engines').expect(404);
  engine.hold();
  const id = await customer.enqueue({ segments: ['quick', 'slow', 'unclaimed'] });
  await until(() => engine.held.length === 2);

  worker.signal('SIGTERM');
  await until(async () => (await readiness(worker)) === 503);
  engine.release(({ text }) => text === 'quick');
  expect(await worker.exited).toBe(0);
  expect(results(await customer.read(id))).toEqual(['QUICK', 'pending', 'pending']);

  engine.resume();
  await fleet.start('worker');
  await until(async () => (await customer.read(id)).counts.done === 3);
  expect(engine.calls.map(({ attempt }) => attempt)).toEqual([1, 1, 1, 1]);
});

it('keeps renewing leases while a worker drains', async () => {
  const draining = await fleet.start('worker');
  engine.hold();
  const waiting = customer.wait({ text: 'long' });
  await until(() => engine.held.length === 1);
  draining.signal('SIGTERM');
  await fleet.start('worker');
  await until(() => performance.now() - engine.calls[0].at > 4000);
  engine.resume();
  expect([(await waiting).body.text, await draining.exited]).toEqual(['LONG', 0]);
  expect(engine.calls).toHaveLength(1);
});

it('on SIGTERM, an API node turns readiness off and answers every waiter', async () => {
  const node = await fleet.start('api,worker', { SHUTDOWN_GRACE_MS: '3000' });
  engine.hold(({ text }) => text !== 'done');
  const caller = customer.via(node);
  const finishing = caller.wait({ segments: times(12, () => 'finishes') });
  await until(() => engine.held.length === 10);
  const cutShort = caller.wait({ segments: ['done', 'never'], deadlineMs: 300_000 });
  const shared = [{ text: 'never' }, { 'Idempotency-Key': 'shared' }];
  await customer.wait(shared[0], { ...shared[1], Prefer: 'respond-async' });
  const joined = caller.wait(...shared);
  await until(async () => (await fleet.db.count("requests WHERE status = 'active'")) === 3);
  await until(async () =>
    /^fanfold_waiters 3$/m.test((await fleet.admin(node).get('/metrics')).text),
  );

  node.signal('SIGTERM');
  await until(async () => (await readiness(node)) === 503);
  expect((await caller.wait({ text: 'new' })).body.code).toBe('unavailable');
  engine.hold(({ text }) => text === 'never');
  engine.release();

  expect((await finishing).body.counts.done).toBe(12);
  expect(results((await cutShort).body)).toEqual(['DONE', 'timed_out']);
  expect((await joined).body.status).toBe('active');
  expect(await node.exited).toBe(0);
  await customer.post(`/v1/requests/${(await joined).body.id}/cancel`);
});

it('closes the request of a dead API node at its deadline, and bills it', async () => {
  const node = await fleet.start('api,worker', { WORKER_CONCURRENCY: '1' });
  engine.hold(({ index }) => index === 1);
  const waiting = customer.via(node).wait({ segments: ['one', 'two', 'three'], deadlineMs: 4000 });
  await until(
    async () => engine.held.length && (await fleet.db.count("segments WHERE result = 'ONE'")),
  );
  node.signal('SIGKILL');
  await expect(waiting).rejects.toThrow();

  const record = await fleet.settled(customer, engine.calls[0].requestId);
  expect(record).toMatchObject({ outcome: 'completed', billedSegments: 1, inputCharacters: 3 });
  expect(Date.parse(record.settledAt) - Date.parse(record.requestedAt)).toBeGreaterThanOrEqual(
    4000,
  );
});
