import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { postLibre } from '../compat/support.js';
import { Fleet } from '../support/fleet.js';
import { times, until } from '../support/until.js';

const MIB = 1024 * 1024;
const fleet = new Fleet();
let api, customer;

beforeAll(async () => {
  await fleet.open();
  [api] = await Promise.all(['api', 'worker', 'settler'].map((role) => fleet.start(role)));
  customer = await fleet.customer(api);
});
afterEach(() => fleet.engine.reset());
afterAll(() => fleet.close());

const long = (text) => `${text} "é😀\\`.padEnd(90_000, 'x');

it.each([
  ['a string', times(40, (n) => `line ${n}`).join('\n')],
  ['an array', [...times(40, (n) => `a ${n}\nb ${n}`), '', 'last']],
])('sends a large answer to %s in pieces that add up to the whole', async (_, text) => {
  fleet.engine.answer = (call) => long(call.text);
  const { body, headers } = await customer.submit({ text }).expect(200);
  const expected = [text].flat().map((item) => item.replace(/.+/g, long));
  expect(headers['transfer-encoding']).toBe('chunked');
  expect(JSON.stringify([body.text].flat()) === JSON.stringify(expected)).toBe(true);
  expect(body.segments.every(({ source, result }) => result === long(source))).toBe(true);
});

it('keeps a large answer from the settler while it is being read', async () => {
  fleet.engine.answer = (call) => long(call.text);
  const id = await customer.enqueue({ segments: times(400, String), deadlineMs: 120_000 });
  await until(() => fleet.db.count("requests WHERE id = ? AND status <> 'active'", [id]), 60_000);
  await fleet.db.query(
    'UPDATE requests SET settle_at = UTC_TIMESTAMP(3) + INTERVAL 3 SECOND WHERE id = ?',
    [id],
  );
  const headers = { Authorization: `Bearer ${customer.key}` };
  const [paused] = await once(
    request(`${api.url}/v1/requests/${id}`, { headers }).end(),
    'response',
  );
  await new Promise((resolve) => setTimeout(resolve, 6000));
  expect((await json(paused)).segments.map(({ result }) => result.length)).toEqual(
    times(400, () => 90_000),
  );
});

it('refuses large bodies at once while stalled senders hold the budget, and serves the rest', async () => {
  const headers = { 'Content-Type': 'application/json', 'Content-Length': 16 * MIB };
  const refusals = [];
  const senders = times(8, () => {
    const sender = request(`${api.url}/translate`, { method: 'POST', headers });
    sender.on('error', () => undefined).on('response', (reply) => refusals.push(reply.statusCode));
    sender.write(Buffer.alloc(15 * MIB, ' '));
    return sender;
  });
  await until(() => refusals.length >= 4);
  expect(new Set(refusals)).toEqual(new Set([503]));

  const call = { q: 'small', source: 'en', target: 'es' };
  await postLibre(customer, '/translate', call).expect(200);
  const padded = `{"segments": ["with a key"]}${' '.repeat(15 * MIB)}`;
  await customer.post('/v1/requests', padded).type('json').expect(200);

  for (const sender of senders) sender.destroy();
  const large = JSON.stringify({ ...call, api_key: customer.key }) + ' '.repeat(15 * MIB);
  await until(async () => (await customer.post('/translate', large).type('json')).status === 200);
});
