import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { fanfold } from '../support/process.js';
import { times, until } from '../support/until.js';
import { releasedCheckout } from './checkout.js';

const fleet = new Fleet();
const workers = {};
const clients = {};

// As in a rolling upgrade, the release is running when the current build migrates the schema.
beforeAll(async () => {
  const root = await releasedCheckout();
  await fleet.open({ WORKER_CONCURRENCY: 2, LEASE_MS: 2000, OPS_PORT: 0 });
  let releasedApi, currentApi;
  [releasedApi, workers.released] = await Promise.all([
    fleet.start('api', {}, { root }),
    fleet.start('worker', {}, { root }),
  ]);
  [currentApi, workers.current] = await Promise.all([
    fleet.start('api,settler'),
    fleet.start('worker'),
  ]);
  clients.released = await fleet.customer(releasedApi);
  clients.current = clients.released.via(currentApi);
  const price = { inputMicrosPerMillion: '2000000', outputMicrosPerMillion: '1000000' };
  await fleet.admin(releasedApi).call('put', '/v1/admin/prices/test', price).expect(200);
}, 600_000);

beforeEach(() => fleet.engine.reset());
afterAll(() => fleet.close());

/** For an engine that keeps the length of a text, and at the price above. */
async function expectBilledOnce(id, segments) {
  const characters = segments.join('').length;
  expect(await fleet.settled(clients.current, id)).toMatchObject({
    billedSegments: segments.length,
    inputCharacters: characters,
    outputCharacters: characters,
    amountMicros: String(3 * characters),
  });
}

async function lostLeases(worker) {
  const { text } = await fleet.admin(worker).get('/metrics');
  return Number(/^fanfold_lost_leases_total (\d+)/m.exec(text)[1]);
}

const BOTH_WAYS = [
  ['released', 'current'],
  ['current', 'released'],
];

test.each(BOTH_WAYS)(
  'shares a document between both workers, from the %s API to the %s one',
  async (from, to) => {
    const segments = times(20, (index) => `Part ${index} is here.`);
    const html = segments.map((text) => `<p>${text}</p>`).join('');
    fleet.engine.hold();
    const id = await clients[from].enqueue({ format: 'html', text: html });
    // Each worker has two slots.
    await until(() => fleet.engine.held.length === 4);
    fleet.engine.resume();

    await until(async () => (await clients[to].read(id)).status === 'completed');
    expect((await clients[to].read(id)).text).toBe(
      html.replaceAll('Part', 'PART').replaceAll('is here', 'IS HERE'),
    );
    expect(fleet.engine.calls).toHaveLength(segments.length);
    await expectBilledOnce(id, segments);
  },
);

test.each(BOTH_WAYS)(
  'hands the leases of a frozen %s worker to the %s one, and fences it out',
  async (frozen, other) => {
    const segments = ['a', 'bb', 'ccc', 'dddd'];
    const { engine } = fleet;
    engine.hold();
    const id = await clients[frozen].enqueue({ segments, deadlineMs: 60_000 });
    await until(() => engine.held.length === 4);
    workers[frozen].signal('SIGSTOP');
    engine.release();
    // The frozen worker's answers are on their way, and differ from those of the second attempt.
    engine.answer = ({ text }) => text.replace(/./g, '2');
    await until(async () => (await clients[other].read(id)).status === 'completed');
    const { segments: results } = await clients[other].read(id);
    expect(results.filter(({ result }) => result.startsWith('2'))).toHaveLength(2);

    workers[frozen].signal('SIGCONT');
    await until(async () => (await lostLeases(workers[frozen])) > 0);
    expect((await clients[frozen].read(id)).segments).toMatchObject(
      results.map(({ result }) => ({ result })),
    );
    await expectBilledOnce(id, segments);
  },
);

test('leaves a ledger that passes the audit', async () => {
  expect(await fanfold(['audit'], fleet.env)).toMatchObject({ code: 0 });
});
