import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { rateLimit } from '../support/rate-limit.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
let customer, other, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ WORKER_CONCURRENCY: 20 }));
  const api = await fleet.start('api,settler');
  [customer, other] = [await fleet.customer(api), await fleet.customer(api)];
});
afterEach(async () => {
  await Promise.all(fleet.processes.splice(1).map((worker) => worker.stop('SIGKILL')));
  // What a test leaves unfinished must not reach the next one's workers.
  await fleet.db.query('UPDATE requests SET deadline_at = UTC_TIMESTAMP(3)');
  await fleet.db.query('DELETE FROM engine_limits');
  engine.reset();
});
afterAll(() => fleet.close());

const callsOf = (text) => engine.calls.filter((call) => call.text === text);
const outcomes = (body) => body.segments.map(({ result, error }) => result ?? error?.code);

describe('hedging', () => {
  /** Starts a worker, which learns from 20 quick calls what is usual. Calls for "slow" are held. */
  async function startWorker(env = {}) {
    await fleet.start('worker', env);
    await customer.wait({ segments: times(20, () => 'fast') });
    engine.hold(({ text }) => text === 'slow');
  }

  it.each([0, 1])(
    'takes call %i if it answers first, ends its twin and bills once',
    async (winner) => {
      await startWorker({ ENGINE_TEST_HEDGE_PERCENT: 100 });
      const answers = [];
      engine.answer = () => new Promise((answer) => answers.push(answer));
      const waiting = customer.wait({ text: 'slow' });
      await until(() => answers.length === 2, 10_000);
      answers[winner]('winner');

      const { body } = await waiting;
      expect(body.segments).toMatchObject([{ result: 'winner', attempts: 1 }]);
      await until(() => callsOf('slow')[1 - winner].aborted, 5000);
      expect(await fleet.settled(customer, body.id)).toMatchObject({
        billedSegments: 1,
        inputCharacters: 4,
        outputCharacters: 6,
      });
    },
  );

  it('makes no more second calls than HEDGE_PERCENT allows', async () => {
    await startWorker({ ENGINE_TEST_HEDGE_PERCENT: 10 });
    await customer.enqueue({ segments: times(5, () => 'slow') });
    await until(() => engine.held.length > 5, 10_000);
    await sleep(1500);
    // A tenth of 25 calls is two. The quick ones may have used some of that.
    expect(engine.calls.length).toBeLessThanOrEqual(27);
  });

  it('is off by default', async () => {
    await startWorker();
    await customer.enqueue({ text: 'slow' });
    await until(() => engine.held.length > 0);
    await sleep(1500);
    expect(callsOf('slow')).toHaveLength(1);
  });
});

describe('a limit on calls', () => {
  it('keeps CALLS_PER_MINUTE over the whole fleet, retries included', async () => {
    await Promise.all(times(2, () => fleet.start('worker', { ENGINE_TEST_CALLS_PER_MINUTE: 180 })));
    engine.answer = ({ text, attempt }) => (attempt === 1 ? { status: 500 } : text);
    const { body } = await customer.wait({ segments: times(7, String), deadlineMs: 30_000 });
    expect([body.counts.done, engine.calls.length]).toEqual([7, 14]);
    // They take 4.3 s at the limit, and half of that if each worker has the limit to itself.
    expect(engine.calls.at(-1).at - engine.calls[0].at).toBeGreaterThan(3200);
  });

  it('slows down after 429s when no limit is set, at no cost in attempts', async () => {
    await Promise.all(times(2, () => fleet.start('worker')));
    const allows = rateLimit(20, 5);
    engine.answer = ({ text }) => (allows() ? text : { status: 429 });
    const { body } = await customer.wait({ segments: times(100, String), deadlineMs: 40_000 });
    expect(body.counts.done).toBe(100);
    expect(engine.calls.filter(({ attempt }) => attempt > 1)).toEqual([]);
    // The first claims alone draw about 35 refusals. Workers that learn nothing draw hundreds.
    expect(engine.calls.length - 100).toBeLessThan(120);
  });
});

describe('a 503', () => {
  it('fails a text that always gets one, and holds up no other account', async () => {
    await fleet.start('worker');
    engine.answer = ({ text }) => (text === 'bad' ? { status: 503 } : text);
    let bad;
    void customer
      .wait({ segments: times(10, () => 'bad'), deadlineMs: 20_000 })
      .then(({ body }) => (bad = body));
    while (!bad) {
      expect((await other.wait({ text: 'good', deadlineMs: 3000 })).body.text).toBe('good');
    }
    expect(outcomes(bad)).toEqual(times(10, () => 'engine_unavailable'));
  });

  it('uses no attempts in an outage', async () => {
    await fleet.start('worker', { MAX_ATTEMPTS: 1 });
    await customer.wait({ text: 'before' });
    engine.answer = () => ({ status: 503 });
    const fields = { segments: times(10, String), deadlineMs: 30_000 };
    const waiting = Promise.all([customer.wait(fields), other.wait(fields)]);
    await until(() => engine.calls.length > 1);
    await sleep(2000);
    engine.resume();
    expect((await waiting).map(({ body }) => body.counts.done)).toEqual([10, 10]);
  });
});
