import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { ReplicatedServers } from '../support/replicated-servers.js';
import { times, until } from '../support/until.js';

/** The benchmark holds it to 3 s. Waiting out the old connections would take 30 s. */
const RECOVERY_MS = 12_000;
const SEGMENTS = ['one', 'two', 'three'];

const servers = new ReplicatedServers();
const fleet = new Fleet();
let api, engine;

beforeAll(async () => {
  await servers.start();
  ({ engine } = await fleet.open({}, servers.url));
  [api] = await Promise.all([fleet.start('api'), fleet.start('worker,settler')]);
}, 180_000);
afterEach(() => engine.reset());
afterAll(async () => {
  await fleet.close();
  await servers.remove();
});

it.each([
  ['goes silent', 'silent', 0],
  ['is silent for 3 s', 'silent', 3000],
  ['closes its connections', 'closed', 500],
] as const)(
  'gives whole answers again, and bills each once, after a source that %s is replaced',
  async (_, outage, outageMs) => {
    const customer = await fleet.customer(api);
    const send = (key, deadlineMs) =>
      customer.wait({ segments: SEGMENTS, deadlineMs }, { 'Idempotency-Key': key });
    const sendUntilAnswered = (key) =>
      until(async () => {
        const { status, body } = await send(key, 50_000);
        return status !== 503 && body;
      });

    // These fill the pools with connections to the source.
    const earlier = await Promise.all(times(10, (n) => sendUntilAnswered(`earlier ${n}`)));
    engine.hold();
    const running = sendUntilAnswered('running');
    await until(() => engine.held.length === SEGMENTS.length);

    const failover = servers.failOver(outage, outageMs);
    engine.resume();
    const during = times(10, (n) => sendUntilAnswered(`during ${n}`));
    await failover;
    const switchedAt = performance.now();
    const later = await Promise.all([running, ...during, sendUntilAnswered('after')]);
    expect(performance.now() - switchedAt).toBeLessThan(RECOVERY_MS);

    const answers = [...earlier, ...later];
    expect(answers.map(({ counts }) => counts.done)).toEqual(answers.map(() => SEGMENTS.length));
    await fleet.expire();
    await until(async () => (await fleet.db.count('requests')) === 0);
    const bill = ({ requestId, inputCharacters }) => `${requestId} ${inputCharacters}`;
    expect((await customer.records()).map(bill).sort()).toEqual(
      answers.map(({ id }) => `${id} ${SEGMENTS.join('').length}`).sort(),
    );
  },
);

it('stops cleanly while it has connections to a silent source', async () => {
  const customer = await fleet.customer(api);
  await Promise.all(times(10, () => customer.wait({ text: 'a' })));
  await servers.failOver('silent');
  expect(await Promise.all(fleet.processes.map((one) => one.stop()))).toEqual([0, 0]);
});
