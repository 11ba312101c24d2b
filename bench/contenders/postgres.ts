import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { type Installer, isRoot } from '../../src/cli/local/installer.js';
import { withLock } from '../../src/cli/local/lock.js';
import { SetupError } from '../../src/platform/settings/env.js';
import type { Fleet } from '../../test/support/fleet.js';
import { TestProcess } from '../../test/support/process.js';
import { until } from '../../test/support/until.js';
import type { Store } from './contender.js';
import { freePort } from './free-port.js';

const CONDA_SPEC = ['--override-channels', '-c', 'conda-forge', 'postgresql=18'];
/** Postgres refuses to run as root, so root runs it as this user. */
const NOBODY = 65534;

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  fsync: 'on',
  synchronous_commit: 'on',
  // As much as MySQL has.
  shared_buffers: '512MB',
  // Every job leaves dead rows, which slow the claims until they are vacuumed.
  autovacuum_naptime: '1s',
  // Inside its data folder, so that a killed server leaves nothing in /dev/shm.
  dynamic_shared_memory_type: 'mmap',
};

/** The path of conda-forge's Postgres, installed if needed. Without conda, one on the PATH. */
export async function providePostgres(installer: Installer) {
  const found = (await fromCondaForge(installer)) ?? installer.find(['postgres'])[0];
  if (found !== undefined) return fs.realpathSync(found);
  throw new SetupError('The benchmark needs micromamba, or "postgres" on the PATH.');
}

async function fromCondaForge(installer: Installer) {
  // Root's own cache is closed to the user that runs Postgres.
  const cache = isRoot() ? '/var/cache/fanfold-bench' : envPaths('fanfold-bench').cache;
  const prefix = join(cache, 'postgresql-18');
  const marker = join(prefix, '.complete');
  const [conda] = ['micromamba', 'mamba', 'conda'].flatMap((name) => installer.find([name]));
  if (conda !== undefined) {
    fs.mkdirSync(cache, { recursive: true });
    await withLock(cache, installer.signal, async () => {
      if (fs.existsSync(marker)) return;
      fs.rmSync(prefix, { recursive: true, force: true });
      const command = [conda, 'create', '-q', '-y', '-p', prefix, ...CONDA_SPEC];
      if (await installer.install('Postgres 18', [command])) fs.writeFileSync(marker, '');
    });
  }
  return fs.existsSync(marker) ? join(prefix, 'bin', 'postgres') : undefined;
}

export async function startPostgres(fleet: Fleet, program: string): Promise<Store> {
  const folder = fs.mkdtempSync(join(tmpdir(), 'postgres-'));
  const password = randomUUID();
  fs.writeFileSync(join(folder, 'password'), password);
  if (isRoot()) {
    // The temporary folder is the benchmark's own, and Postgres must pass through it.
    fs.chmodSync(tmpdir(), 0o711);
    for (const path of [folder, join(folder, 'password')]) fs.chownSync(path, NOBODY, NOBODY);
  }
  const launch = (...command: string[]) => {
    const asNobody = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
    const [first, ...args] = isRoot() ? [...asNobody, ...command] : command;
    return fleet.add(new TestProcess(first, args, { ROLE: 'postgres', PGDATA: 'data' }, folder));
  };

  const initdb = launch(
    join(dirname(program), 'initdb'),
    ...['--username=postgres', '--pwfile=password', '--auth=scram-sha-256'],
    ...['--encoding=UTF8', '--no-locale', '--no-sync'],
  );
  if ((await initdb.exited) !== 0) throw new Error(`initdb failed:\n${initdb.output}`);

  const port = await freePort();
  const args = Object.entries({ ...SETTINGS, port }).map(([name, value]) => `--${name}=${value}`);
  const server = launch(program, ...args).failOnCrash();
  await until(() => server.stderr.includes('ready to accept connections'), 60_000);
  const url = `postgres://postgres:${password}@127.0.0.1:${port}/postgres`;
  return { role: 'postgres', pid: server.pid, withChildren: true, url };
}
