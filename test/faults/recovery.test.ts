import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times, until } from '../support/until.js';

const CALLS = 200;
const fleet = new Fleet();
const proxy = new DatabaseProxy();
let api;

beforeAll(async () => {
  await fleet.open();
  await proxy.start(fleet.db.url);
  api = await fleet.start('api', { DATABASE_URL: proxy.url });
});
afterAll(async () => {
  await fleet.close();
  await proxy.stop();
});

it('does not log in again for each call that gave up during an outage', async () => {
  const customer = await fleet.customer(api);

  proxy.freeze();
  await Promise.all(times(CALLS, () => customer.get('/v1/engines').expect(503)));
  proxy.sent = [];
  proxy.thaw();
  await until(async () => (await customer.get('/v1/engines')).ok);

  // Only a login names the database.
  const logins = proxy.sent.filter((chunk) => chunk.includes(fleet.db.name));
  expect(logins.length).toBeLessThan(CALLS / 2);
});

it('exits, for its supervisor to restart it, if the server goes silent while it starts', async () => {
  const blocker = await fleet.db.begin();
  await blocker.query('LOCK TABLES migrations WRITE');
  const starting = fleet.launch('settler', { DATABASE_URL: proxy.url });
  await until(() => fleet.db.running('%FROM%migrations%'));
  proxy.loseServer('silent');

  await until(() => !starting.running);
  expect([await starting.exited, starting.stderr]).toEqual([
    1,
    expect.stringContaining('no answer'),
  ]);
});
