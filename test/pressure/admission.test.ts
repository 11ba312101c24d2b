import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { postDeepl } from '../compat/support.js';
import { Fleet } from '../support/fleet.js';
import { until } from '../support/until.js';

const fleet = new Fleet();
/** Statements to replace on their way to the server, each once and in this order. */
const rewrites = [];
const proxy = createServer((client) => {
  const server = connect(Number(new URL(fleet.db.url).port), new URL(fleet.db.url).hostname);
  client.on('data', (chunk) => {
    const text = chunk.toString('latin1');
    if (!rewrites[0]?.[0].test(text)) return server.write(chunk);
    const packet = Buffer.from(text.replace(...rewrites.shift()), 'latin1');
    packet.writeUIntLE(packet.length - 4, 0, 3);
    server.write(packet);
  });
  server.on('error', () => undefined).pipe(client);
  client.on('error', () => undefined).on('close', () => server.destroy());
});
let api;

beforeAll(async () => {
  await fleet.open({ RETENTION_MS: '1000', COMPAT_DEADLINE_MS: '30000' });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(fleet.db.url);
  url.host = `127.0.0.1:${proxy.address().port}`;
  [api] = await Promise.all([
    fleet.start('api', { DATABASE_URL: url.href }),
    fleet.start('worker,settler'),
  ]);
});
afterEach(() => fleet.engine.reset());
afterAll(async () => {
  await fleet.close();
  proxy.close();
});

it('says that nothing is stored when a commit lost a conflict and its retry is late', async () => {
  const customer = await fleet.customer(api);
  rewrites.push(
    [/COMMIT$/, "SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213"],
    [/INSERT INTO segments.*/s, 'DO SLEEP(4)'],
  );
  const { body } = await customer.submit({ segments: ['one'], deadlineMs: 1000 }).expect(503);
  expect(rewrites).toEqual([]);
  expect(body.code).toBe('unavailable');
});

it('bills all of a delivered answer whose parts end further apart than the retention', async () => {
  const text = [
    'The weather is fine today, and we are going for a walk.',
    'Il fait très beau aujourd’hui, et nous allons nous promener.',
  ];
  const paired = await fleet.start('worker', { ENGINE_TEST_PAIRS: 'en:it,fr:it' });
  const customer = await fleet.customer(api);
  fleet.engine.answer = (call) => sleep(call.text === text[1] ? 4000 : 0, call.text);
  await postDeepl(customer, { text, target_lang: 'it' }).expect(200);
  await until(async () => (await fleet.expire(), (await customer.records()).length === 2));
  expect((await customer.usage()).inputCharacters).toBe(text.join('').length);
  await paired.stop();
});

it('stops splitting a document once it is past the quota', async () => {
  const customer = await fleet.customer(api, { monthlyCharacterLimit: 100 });
  const text = 'One short line.\n'.repeat(10_000);
  const { body } = await customer.submit({ text, sourceLang: 'en', targetLang: 'it' }).expect(402);
  expect(body.detail).toMatch(/needs at least 105 characters/);
});
