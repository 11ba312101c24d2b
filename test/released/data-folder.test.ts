import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { Client } from '../support/client.js';
import { fanfold, FanfoldProcess } from '../support/process.js';
import { releasedCheckout } from './checkout.js';

const DATA_DIR = mkdtempSync(join(tmpdir(), 'released-'));
const env = { DATA_DIR, MYSQLD_PATH: process.env.MYSQLD_PATH, PORT: 0, ENGINES: 'pseudo' };
const started = [];

afterAll(async () => {
  for (const node of started) await node.stop();
  rmSync(DATA_DIR, { recursive: true, force: true });
});

async function up(root) {
  const node = new FanfoldProcess(['up'], env, { root });
  started.push(node);
  const [, url, key] = await node.printed(/(http:\S+)\/#key=(\S+)\n/);
  return { node, url, key };
}

test('opens the data folder of the release, with the same key, admin token and data', async () => {
  const released = await up(await releasedCheckout());
  const token = readFileSync(join(DATA_DIR, 'admin-token'), 'utf8').trim();
  const accountsAt = async ({ url }) =>
    (await new Client(url, token).get('/v1/admin/accounts').expect(200)).body.data;
  const fields = { text: 'Kept.', sourceLang: 'en', targetLang: 'en-XA' };
  const { body: request } = await new Client(released.url, released.key).wait(fields, {
    'Idempotency-Key': 'a',
  });
  const accounts = await accountsAt(released);
  expect(request.counts.done).toBe(1);
  expect(await released.node.stop()).toBe(0);

  const current = await up();
  const client = new Client(current.url, released.key);
  expect(current.key).toBe(released.key);
  expect(await accountsAt(current)).toMatchObject(accounts);
  expect(await client.read(request.id)).toMatchObject(request);
  expect((await client.wait(fields)).body.text).toBe(request.text);
  expect(await fanfold(['audit'], env)).toMatchObject({ code: 0 });
}, 600_000);

test('still takes its database server from MYSQLD_PATH', async () => {
  const node = new FanfoldProcess(['up'], { ...env, MYSQLD_PATH: join(DATA_DIR, 'none') });
  started.push(node);
  await expect(node.printed(/#key=/)).rejects.toThrow('MYSQLD_PATH');
});
