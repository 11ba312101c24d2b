import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort } from '../../dist/src/cli/local/ports.js';
import { send } from '../harness/http.js';
import { openDatabase, startProcess } from '../harness/resources.js';
import { MYSQLD } from '../harness/usage.js';

const PROGRAM = fileURLToPath(new URL('peer-process.js', import.meta.url));

/** BullMQ as durable as Fanfold, BullMQ in memory, and the plain version of Fanfold's design. */
export async function openPeers() {
  return [
    await openBullmq('BullMQ, appendfsync always', '--appendonly yes --appendfsync always'),
    await openBullmq('BullMQ, no persistence', '--appendonly no'),
    await openPeer('Plain MySQL queue', 'plain', MYSQLD, (await openDatabase()).url),
  ];
}

async function openBullmq(name, persistence) {
  const port = await freePort();
  const command = [
    process.env.REDIS_PATH,
    ...['--dir', mkdtempSync(join(tmpdir(), 'redis-')), '--save', ''],
    ...`--bind 127.0.0.1 --port ${port} --maxmemory-policy noeviction ${persistence}`.split(' '),
  ];
  const redis = await startProcess('redis', command, {}, /Ready to accept connections/);
  return openPeer(name, 'bullmq', redis, `redis://127.0.0.1:${port}`);
}

async function openPeer(name, kind, store, STORE_URL) {
  const start = (role) =>
    startProcess(role, [process.execPath, PROGRAM, kind, role], { STORE_URL }, /^ready (.*)\n/m);
  const api = await start('api');
  return {
    name,
    processes: [store, api, await start('worker')],
    submit: async (fields) => JSON.parse(await send(api.url, JSON.stringify(fields))),
  };
}
