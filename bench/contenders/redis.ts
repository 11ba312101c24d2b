import { mkdtempSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Installer } from '../../src/cli/local/installer.js';
import { SetupError } from '../../src/platform/settings/env.js';
import type { Fleet } from '../../test/support/fleet.js';
import { TestProcess } from '../../test/support/process.js';
import type { Store } from './contender.js';
import { freePort } from './free-port.js';

/** Installs Redis if it is missing, and resolves to its path. */
export async function provideRedis(installer: Installer) {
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

export async function startRedis(fleet: Fleet, program: string, durable: boolean): Promise<Store> {
  const port = await freePort();
  const persistence = durable ? '--appendonly yes --appendfsync always' : '--appendonly no';
  const args = [
    ...['--dir', mkdtempSync(join(tmpdir(), 'redis-')), '--save', ''],
    ...`--bind 127.0.0.1 --port ${port} --maxmemory-policy noeviction ${persistence}`.split(' '),
  ];
  const redis = fleet.add(new TestProcess(program, args, { ROLE: 'redis' })).failOnCrash();
  await redis.printed(/Ready to accept connections/);
  return { role: 'redis', pid: redis.pid, url: `redis://127.0.0.1:${port}` };
}
