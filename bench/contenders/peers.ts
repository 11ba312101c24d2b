import { spawnSync, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Installer } from '../../src/cli/local/installer.js';
import { SetupError } from '../../src/platform/settings/env.js';
import type { Fleet } from '../../test/support/fleet.js';
import { type Environment, TestProcess } from '../../test/support/process.js';
import type { Bench } from '../harness/bench.js';
import { send } from '../harness/http.js';
import type { MeasuredProcess } from '../harness/usage.js';
import type { Contender } from './contender.js';

const PEER_ARGS = [
  ...['--import', import.meta.resolve('tsx/esm')],
  fileURLToPath(new URL('peer-process.ts', import.meta.url)),
];

/** Installs BullMQ and Redis if they are missing, and resolves to the path of Redis. */
export async function providePeers(installer: Installer) {
  const npm = (args: string[], stdio: StdioOptions) =>
    spawnSync('npm', args, { cwd: new URL('..', import.meta.url), stdio }).status === 0;
  if (!npm(['ls'], 'ignore') && !npm(['ci', '--no-audit', '--no-fund'], ['ignore', 2, 2])) {
    throw new SetupError('"npm ci" failed in bench/.');
  }

  // Debian's redis-server package would start a system service. redis-tools has the same program
  // as redis-check-rdb, which acts as the server when it is run through a link of that name.
  const find = () => installer.find(['redis-server', 'redis-check-rdb'])[0];
  if (!find()) {
    await installer.installPackages('Redis', { 'apt-get': ['redis-tools'], dnf: ['redis'] });
  }
  if (!find()) throw new SetupError('The benchmark needs Redis: sudo apt-get install redis-tools');
  const link = join(tmpdir(), 'redis-server');
  symlinkSync(find(), link);
  return link;
}

/** BullMQ as durable as Fanfold, BullMQ in memory, and the plain version of Fanfold's design. */
export async function openPeers(bench: Bench) {
  const fleet = await bench.openFleet();
  const openBullmq = async (name: string, persistence: string) => {
    const { redis, url } = await startRedis(fleet, bench.redisPath!, persistence);
    return openPeer(fleet, name, redis, { PEER: 'bullmq', STORE_URL: url });
  };
  const plain = { PEER: 'plain', STORE_URL: fleet.db.url };
  return [
    await openBullmq('BullMQ, appendfsync always', '--appendonly yes --appendfsync always'),
    await openBullmq('BullMQ, no persistence', '--appendonly no'),
    await openPeer(fleet, 'Plain MySQL queue', bench.mysqld, plain),
  ];
}

async function openPeer(
  fleet: Fleet,
  name: string,
  store: MeasuredProcess,
  env: Environment,
): Promise<Contender> {
  const launch = (ROLE: string) => {
    const settings = { ...env, ROLE, TSX_DISABLE_CACHE: 1 };
    return fleet.add(new TestProcess(process.execPath, PEER_ARGS, settings)).failOnCrash();
  };
  // The API comes first, because the plain queue's API creates the table.
  const api = launch('api');
  const [, url] = await api.printed(/^ready (.*)\n/m);
  const worker = launch('worker');
  await worker.printed(/^ready/m);
  return {
    name,
    processes: [store, api, worker],
    submit: async (body) => JSON.parse(String(await send(url, JSON.stringify(body)))),
  };
}

async function startRedis(fleet: Fleet, program: string, persistence: string) {
  const port = await freePort();
  const args = [
    ...['--dir', mkdtempSync(join(tmpdir(), 'redis-')), '--save', ''],
    ...`--bind 127.0.0.1 --port ${port} --maxmemory-policy noeviction ${persistence}`.split(' '),
  ];
  const redis = fleet.add(new TestProcess(program, args, { ROLE: 'redis' })).failOnCrash();
  await redis.printed(/Ready to accept connections/);
  return { redis, url: `redis://127.0.0.1:${port}` };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
