import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times, until } from '../support/until.js';

const SEGMENTS = 10;
const fleet = new Fleet();
const proxies = [];
let customer, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ WORKER_CONCURRENCY: SEGMENTS }));
  customer = await fleet.customer(await fleet.start('api'));
});
afterEach(async () => {
  await Promise.all(fleet.processes.splice(1).map((worker) => worker.stop('SIGKILL')));
  await Promise.all(proxies.splice(0).map((proxy) => proxy.stop()));
  // What a test leaves unfinished must not reach the next one's workers.
  await fleet.db.query('UPDATE requests SET deadline_at = UTC_TIMESTAMP(3)');
  engine.reset();
});
afterAll(() => fleet.close());

/** Leaves one worker in the middle of all the calls of a request, and another idle. */
async function startBusyAndIdle(busyEnv = {}, idleEnv = busyEnv) {
  const busy = await fleet.start('worker', busyEnv);
  engine.hold();
  const id = await customer.enqueue({ segments: times(SEGMENTS, String), deadlineMs: 60_000 });
  await until(() => engine.held.length === SEGMENTS);
  await fleet.start('worker', idleEnv);
  return { busy, id };
}

async function finish(id) {
  engine.resume();
  await until(async () => (await customer.read(id)).status === 'completed');
  return { done: (await customer.read(id)).counts.done, calls: engine.calls.length };
}

it("takes over a dead worker's segments within 7 s, with default settings", async () => {
  const { busy, id } = await startBusyAndIdle();
  await busy.stop('SIGKILL');
  await until(() => engine.calls.length === 2 * SEGMENTS, 7000);
  expect(await finish(id)).toEqual({ done: SEGMENTS, calls: 2 * SEGMENTS });
});

/** Resolves to the rows, once the worker's heartbeat stands for them all. */
async function renewed() {
  const tied = 'segments JOIN heartbeats USING (owner_id) WHERE lease_until > alive_until';
  await until(async () => (await fleet.db.count(tied)) === SEGMENTS);
  return fleet.db.query("SELECT lease_until FROM segments WHERE status = 'processing'");
}

it("writes a slow call's row once, and ends its long lease when the heartbeat stops", async () => {
  const { busy, id } = await startBusyAndIdle();
  const rows = await renewed();
  await sleep(2000);
  expect(await renewed()).toEqual(rows);
  await busy.stop('SIGKILL');
  // The rows' own leases have over 30 s left.
  await until(() => engine.calls.length === 2 * SEGMENTS, 15_000);
  expect(await finish(id)).toEqual({ done: SEGMENTS, calls: 2 * SEGMENTS });
});

it('takes them over together when MAX_ATTEMPTS is 2', async () => {
  const { busy, id } = await startBusyAndIdle({ MAX_ATTEMPTS: 2, LEASE_MS: 2000 });
  await busy.stop('SIGKILL');
  // No call has been answered, so these are all in flight at once.
  await until(() => engine.calls.length === 2 * SEGMENTS, 10_000);
  expect(await finish(id)).toEqual({ done: SEGMENTS, calls: 2 * SEGMENTS });
});

it('takes them over in a worker whose claims for several engines are slow', async () => {
  const others = ['a', 'b', 'c', 'd', 'e', 'f'];
  const env = { ENGINES: ['test', ...others].join() };
  for (const name of others) {
    const prefix = `ENGINE_${name.toUpperCase()}`;
    env[`${prefix}_TYPE`] = 'http';
    env[`${prefix}_URL`] = engine.url;
    env[`${prefix}_CONCURRENCY`] = 1;
  }
  const { busy } = await startBusyAndIdle({}, env);
  engine.answer = ({ text }) => text;
  // No claim is a stall, but a round of them takes as long as one.
  await fleet.db.query(
    `CREATE TRIGGER slow_claims BEFORE UPDATE ON segments FOR EACH ROW
     IF NEW.engine <> 'test' AND NEW.attempts > OLD.attempts THEN DO SLEEP(0.3); END IF`,
  );
  try {
    for (const name of others) {
      const fields = { engine: name, segments: times(200, String), deadlineMs: 120_000 };
      await customer.enqueue(fields);
    }
    await busy.stop('SIGKILL');
    const takenOver = () => engine.calls.filter(({ attempt }) => attempt === 2).length;
    await until(() => takenOver() === SEGMENTS, 30_000);
    expect(await fleet.db.count("segments WHERE status = 'pending'")).toBeGreaterThan(0);
  } finally {
    await fleet.db.query('DROP TRIGGER slow_claims');
  }
});

it('goes on claiming while a renewal waits for a locked row', async () => {
  await fleet.start('worker', { LEASE_MS: 30_000 });
  engine.hold();
  const id = await customer.enqueue({ segments: ['slow'], deadlineMs: 60_000 });
  await until(() => engine.held.length === 1);
  const frozen = await fleet.db.begin();
  await frozen.query('SELECT 1 FROM segments WHERE request_id = ? AND index_no = 0 FOR UPDATE', [
    id,
  ]);
  await until(() => fleet.db.running('UPDATE segments%SET lease_until%'));
  await customer.enqueue({ segments: ['next'] });
  await until(() => engine.held.length === 2, 6000).finally(() => frozen.rollback());
  expect(engine.calls.map(({ text }) => text)).toEqual(['slow', 'next']);
});

it('repeats no call of a worker that stalls for 2 s', async () => {
  const { busy, id } = await startBusyAndIdle();
  busy.signal('SIGSTOP');
  await sleep(2000);
  busy.signal('SIGCONT');
  expect(await finish(id)).toEqual({ done: SEGMENTS, calls: SEGMENTS });
});

it('repeats no call after the database stalls for longer than a lease', async () => {
  proxies.push(...(await Promise.all(times(2, () => new DatabaseProxy().start(fleet.db.url)))));
  const [ofBusy, ofIdle] = proxies;
  const { id } = await startBusyAndIdle({ DATABASE_URL: ofBusy.url }, { DATABASE_URL: ofIdle.url });
  await renewed();
  for (const proxy of proxies) proxy.freeze();
  await until(async () => !(await fleet.db.count('segments WHERE lease_until > UTC_TIMESTAMP(3)')));
  // The idle worker is back first, and finds every lease expired.
  ofIdle.thaw();
  await sleep(600);
  ofBusy.thaw();
  await until(() => fleet.db.count('segments WHERE lease_until > UTC_TIMESTAMP(3)'));
  expect(await finish(id)).toEqual({ done: SEGMENTS, calls: SEGMENTS });
});

it('retries a segment without waiting for a long queue to end', async () => {
  await fleet.start('worker', { WORKER_CONCURRENCY: 1 });
  engine.answer = ({ index, attempt, text }) =>
    index === 0 && attempt === 1 ? { status: 500 } : sleep(20, text);
  await customer.enqueue({ segments: times(300, String), deadlineMs: 60_000 });
  await until(() => engine.calls.some(({ attempt }) => attempt === 2));
  expect(engine.calls.findIndex(({ attempt }) => attempt === 2)).toBeLessThan(250);
});
