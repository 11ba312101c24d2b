import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times, until } from '../support/until.js';

const fleet = new Fleet();
const proxy = new DatabaseProxy();
const body = { segments: times(100, (n) => `Sentence ${n}.`), deadlineMs: 300_000 };
let api;

beforeAll(async () => {
  await fleet.open({
    ENGINES: 'test,other',
    ENGINE_OTHER_TYPE: 'http',
    ENGINE_OTHER_URL: 'http://127.0.0.1:9',
  });
  await proxy.start(fleet.db.url);
  [api] = await Promise.all([
    fleet.start('api', { DATABASE_URL: proxy.url }),
    fleet.start('worker'),
  ]);
  const price = { inputMicrosPerMillion: '1000000', outputMicrosPerMillion: '0' };
  await fleet.admin(api).call('put', '/v1/admin/prices/test', price).expect(200);
  await (await fleet.customer(api)).submit(body).expect(200);
  // From here on, an admission also counts the work ahead of it.
  await until(() => fleet.db.count('workers WHERE segments_per_second > 0'));
});
afterAll(async () => {
  await fleet.close();
  await proxy.stop();
});

/** All that the node sends from the key's check to the commit. */
async function roundTripsOf(customer, idempotencyKey) {
  proxy.sent = [];
  await customer.submit(body).set('Idempotency-Key', idempotencyKey).expect(200);
  const from = proxy.sent.findIndex((chunk) => chunk.includes('FROM api_keys'));
  const to = proxy.sent.findIndex((chunk) => chunk.includes('COMMIT'));
  expect(from).toBeGreaterThanOrEqual(0);
  return to - from + 1;
}

it.each([
  ['no limits', {}],
  ['a quota and a rate', { monthlyCharacterLimit: 1_000_000, requestsPerMinute: 1000 }],
  ['a cap in money', { monthlyAmountLimitMicros: '1000000000' }],
])('admits for an account with %s in four round trips', async (_, limits) => {
  const customer = await fleet.customer(api, limits);
  const counts = [];
  // The node's other work, such as opening a connection, can fall into any one of them.
  for (const key of ['a', 'b', 'c', 'd', 'e']) counts.push(await roundTripsOf(customer, key));
  expect(Math.min(...counts)).toBe(4);
});

it('joins a resend that the quota would refuse, even if both are sent at once', async () => {
  const customer = await fleet.customer(api, { monthlyCharacterLimit: 1500 });
  const send = () => customer.submit(body).set('Idempotency-Key', 'once').expect(200);
  const replies = [...(await Promise.all(times(5, send))), await send()];
  expect(new Set(replies.map((reply) => reply.body.id)).size).toBe(1);
});
