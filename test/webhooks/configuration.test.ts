import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import { fanfold } from '../support/process.js';

const SECRET = expect.stringMatching(/^whsec_[\w+/]{43}=$/);

const fleet = new Fleet();
let api, admin, url;

// No settler runs, so nothing is ever sent.
beforeAll(async () => {
  await fleet.open({ LOG_LEVEL: 'debug' });
  api = await fleet.start('api');
  admin = fleet.admin(api);
  url = `${fleet.engine.url}hook`;
});
afterAll(() => fleet.close());

const create = async (fields) =>
  (await admin.post('/v1/admin/accounts', { name: 'Acme', ...fields }).expect(201)).body;
const patch = (id, fields) => admin.call('patch', `/v1/admin/accounts/${id}`, fields);
const change = async (id, fields) => (await patch(id, fields).expect(200)).body;

it('shows the secret in the reply that sets the URL, and nowhere else', async () => {
  const { webhookSecret, ...account } = await create({ webhookUrl: url });
  expect([account.webhookUrl, webhookSecret]).toEqual([url, SECRET]);
  expect(Object.keys(account).filter((name) => /webhook/i.test(name))).toEqual(['webhookUrl']);

  expect((await admin.get(`/v1/admin/accounts/${account.id}`)).body).toEqual(account);
  expect((await admin.get('/v1/admin/accounts')).body.data).toContainEqual(account);
  const changes = await admin.get(`/v1/admin/changes?accountId=${account.id}`);
  expect(changes.body.data.map(({ details }) => details)).toEqual([
    { name: 'Acme', webhookUrl: url },
  ]);
  expect(api.stdout + api.stderr).not.toContain(webhookSecret.slice(6));
});

it('gives a new secret for a new URL or a rotation, and none for the same URL', async () => {
  const { id, ...created } = await create();
  expect(created).toMatchObject({ webhookUrl: null });
  const replies = [];
  for (const fields of [
    { webhookUrl: url },
    { webhookUrl: url, name: 'Renamed' },
    { rotateWebhookSecret: true },
    { webhookUrl: `${url}2` },
    { webhookUrl: null },
  ]) {
    replies.push(await change(id, fields));
  }
  const secrets = replies.map(({ webhookSecret }) => webhookSecret);
  expect(secrets).toEqual([SECRET, undefined, SECRET, SECRET, undefined]);
  expect(new Set(secrets.filter(Boolean)).size).toBe(3);
  expect(replies.map(({ webhookUrl }) => webhookUrl)).toEqual([url, url, url, `${url}2`, null]);

  const { body } = await patch(id, { rotateWebhookSecret: true }).expect(400);
  expect(body.detail).toBe('rotateWebhookSecret needs a webhookUrl.');
});

it('neither shows the secret again nor restores the URL when a creation is resent', async () => {
  const send = () =>
    admin.post('/v1/admin/accounts', { name: 'Acme', webhookUrl: url }).set('Idempotency-Key', 'a');
  const { webhookSecret, ...account } = (await send().expect(201)).body;
  expect(webhookSecret).toEqual(SECRET);
  await change(account.id, { webhookUrl: null });
  expect((await send().expect(201)).body).toEqual({ ...account, webhookUrl: null });
});

it.each([
  ['another scheme', () => url.replace('http', 'ftp')],
  ['no scheme', () => url.replace('http://', '')],
  ['a password', () => url.replace('//', '//user:hunter2@')],
  ['a line break', () => `${url}\r\nX: y`],
  ['too many characters', () => url + 'x'.repeat(2000)],
  ['nothing in it', () => ''],
  ['the wrong type', () => [url]],
])('refuses a URL with %s', async (_, bad) => {
  const { body } = await admin
    .post('/v1/admin/accounts', { name: 'Acme', webhookUrl: bad() })
    .expect(400);
  expect(body.detail).toMatch(/^webhookUrl must be an http or https URL(?!.*hunter2)/);
});

it('writes the event of a cancel with no settler running, and lists it in pages', async () => {
  const customer = await fleet.customer(api, { webhookUrl: url });
  await fleet.start('worker');
  await fleet.stop('worker');
  const ids = [await customer.enqueue({ text: 'one' }), await customer.enqueue({ text: 'two' })];
  for (const id of ids) await customer.post(`/v1/requests/${id}/cancel`).expect(200);

  const list = `/v1/admin/webhook-events?accountId=${customer.accountId}`;
  const first = (await admin.get(`${list}&limit=1`).expect(200)).body;
  const second = (await admin.get(`${list}&after=${first.nextCursor}`).expect(200)).body;
  expect([...first.data, ...second.data]).toMatchObject(
    ids.map((id) => ({ status: 'pending', attempts: 0, lastError: null, data: { id } })),
  );
  expect((await admin.get(`${list}&status=failed`).expect(200)).body.data).toEqual([]);
  await admin.get(`${list}&status=lost`).expect(400);
  await admin.post(`/v1/admin/webhook-events/${ids[0]}/retry`).expect(404);

  const run = async (...args) => (await fanfold(['webhook-events', ...args], fleet.env)).stdout;
  const [listed, retried] = await Promise.all([
    run('list', '--status', 'pending', '--account', customer.accountId),
    run('retry', first.data[0].id),
  ]);
  expect(listed.match(/request\.closed +pending/g)).toHaveLength(2);
  expect(retried).toContain(first.data[0].id);
});

it('sets, rotates and removes a webhook from the command line', async () => {
  const run = async (...args) => (await fanfold(['accounts', ...args], fleet.env)).stdout;
  const account = JSON.parse(await run('create', 'Acme', '--webhook-url', url, '--json'));
  expect(account).toMatchObject({ webhookUrl: url, webhookSecret: SECRET });
  expect(await run('change', account.id, '--rotate-webhook-secret')).toMatch(/once: whsec_\S{44}/);
  expect(await run('change', account.id, '--webhook-url', 'none')).not.toContain(url);
});
