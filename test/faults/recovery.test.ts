import { afterAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times, until } from '../support/until.js';

const CALLS = 200;
const fleet = new Fleet();
const proxy = new DatabaseProxy();

afterAll(async () => {
  await fleet.close();
  await proxy.stop();
});

it('does not log in again for each call that gave up during an outage', async () => {
  await fleet.open();
  await proxy.start(fleet.db.url);
  const customer = await fleet.customer(await fleet.start('api', { DATABASE_URL: proxy.url }));

  proxy.freeze();
  await Promise.all(times(CALLS, () => customer.get('/v1/engines').expect(503)));
  proxy.sent = [];
  proxy.thaw();
  await until(async () => (await customer.get('/v1/engines')).ok);

  // Only a login names the database.
  const logins = proxy.sent.filter((chunk) => chunk.includes(fleet.db.name));
  expect(logins.length).toBeLessThan(CALLS / 2);
});
