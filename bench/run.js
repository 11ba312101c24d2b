// `npm run bench`: provides the programs, and runs the scenarios where it can end all they start.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepare, root, STOP_SIGNALS } from '../scripts/prepare.js';
import { options } from './harness/options.js';

await prepare();
const { SetupError } = await import('../dist/src/platform/settings/env.js');
const { APERTIUM_COMMAND, provideApertium } = await import('../dist/src/cli/local/apertium.js');
const { Installer } = await import('../dist/src/cli/local/installer.js');
const { provideMysqld } = await import('../dist/src/cli/local/mysqld.js');
const { PrivateServer } = await import('../dist/src/cli/local/private-server.js');
const { signalGroup, spawnGroup } = await import('../dist/src/cli/local/processes.js');

const stopping = new AbortController();
for (const signal of STOP_SIGNALS) process.on(signal, () => stopping.abort());

const installer = new Installer(process.env, stopping.signal);
const runsAny = (...names) => names.some((name) => options.scenarios.includes(name));
const scratch = fs.mkdtempSync(join(tmpdir(), 'fanfold-bench-'));
let server;
try {
  if (process.platform !== 'linux') throw new SetupError('The benchmark needs Linux, for /proc.');
  const mysqld = await provideMysqld(installer);
  if (runsAny('apertium', 'idle') && !(await provideApertium(installer))) {
    throw new SetupError(`The benchmark needs Apertium: ${APERTIUM_COMMAND}`);
  }
  const peers = runsAny('throughput', 'latency');
  if (peers) provideBullmq();
  const redis = peers ? await provideRedis() : undefined;
  server = new PrivateServer(join(scratch, 'database'), { mysqld });
  await server.start(stopping.signal);
  process.exitCode = await runScenarios({
    PATH: process.env.PATH,
    TMPDIR: scratch,
    MYSQLD_PATH: mysqld.path,
    MYSQLD_PID: server.pid,
    TEST_DATABASE_URL: server.url,
    REDIS_PATH: redis,
  });
} catch (error) {
  if (!stopping.signal.aborted) console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = stopping.signal.aborted ? 130 : 1;
} finally {
  await server?.stop('SIGKILL');
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function provideBullmq() {
  const npm = (args, stdio) => spawnSync('npm', args, { cwd: join(root, 'bench'), stdio }).status;
  if (npm(['ls'], 'ignore') === 0) return;
  if (npm(['ci', '--no-audit', '--no-fund'], ['ignore', 2, 2]) !== 0) {
    throw new SetupError('"npm ci" failed in bench/.');
  }
}

/**
 * Debian's redis-server package adds only a system service and a link to a program of redis-tools,
 * which acts by the name that it is called by. Our own link leaves no service running.
 */
async function provideRedis() {
  const find = () => installer.find(['redis-server', 'redis-check-rdb'])[0];
  if (!find()) {
    await installer.installPackages('Redis', { 'apt-get': ['redis-tools'], dnf: ['redis'] });
  }
  if (!find()) throw new SetupError('The benchmark needs Redis: sudo apt-get install redis-tools');
  const link = join(scratch, 'redis-server');
  fs.symlinkSync(find(), link);
  return link;
}

async function runScenarios(env) {
  stopping.signal.throwIfAborted();
  const command = [
    process.execPath,
    '--import',
    import.meta.resolve('tsx'),
    join(root, 'bench/harness/main.js'),
    ...process.argv.slice(2),
  ];
  const child = spawnGroup(command, { env, stdio: ['ignore', 1, 2] });
  stopping.signal.addEventListener('abort', () => signalGroup(child.pid, 'SIGKILL'));
  const [code] = await once(child, 'exit');
  signalGroup(child.pid, 'SIGKILL');
  return code ?? 130;
}
