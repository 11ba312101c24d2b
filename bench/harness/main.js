import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, release, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import { closeAll, openDatabase } from './resources.js';
import { options } from './options.js';
import { figure, goal, verdicts } from './report.js';

/** These are programs in bench/ that also run by themselves. */
const STANDALONE = ['split', 'export'];

await describeMachine();
for (const name of options.scenarios) {
  console.log(`\n## ${name}\n`);
  const startedAt = performance.now();
  const before = verdicts.length;
  try {
    if (STANDALONE.includes(name)) await runStandalone(name);
    else await (await import(`../scenarios/${name}.js`)).default(options);
  } catch (error) {
    console.error(error);
    verdicts.push({ verdict: 'FAILED', goal: 'runs to its end with right answers' });
  }
  await closeAll();
  for (const verdict of verdicts.slice(before)) verdict.scenario = name;
  console.log(`(${figure((performance.now() - startedAt) / 1000)} s)`);
}

console.log('\n## Goals\n');
for (const { verdict, scenario, goal, measured = '-' } of verdicts) {
  console.log(`${verdict.padEnd(7)}${scenario.padEnd(11)}${goal}: ${measured}`);
}
process.exit(verdicts.every(({ verdict }) => verdict === 'met') ? 0 : 1);

async function describeMachine() {
  const db = await openDatabase();
  const [server] = await db.query(
    'SELECT VERSION() AS version, @@innodb_flush_log_at_trx_commit AS flush, @@log_bin AS binlog',
  );
  await closeAll();
  assert.equal(Number(server.flush), 1, 'MySQL must flush on every commit');
  console.log(
    `${availableParallelism()} × ${cpus()[0].model}, ${figure(totalmem() / 2 ** 30)} GiB, ` +
      `Linux ${release()}, load ${figure(loadavg()[0])} at the start`,
  );
  console.log(
    `Node ${process.versions.node}, MySQL ${server.version} ` +
      `(flush on every commit, binlog ${Number(server.binlog) ? 'on' : 'off'})`,
  );
  if (process.env.REDIS_PATH) {
    const [, redis] = /v=(\S+)/.exec(execFileSync(process.env.REDIS_PATH, ['--version']));
    const bullmq = readFileSync(new URL('../node_modules/bullmq/package.json', import.meta.url));
    console.log(`Redis ${redis}, BullMQ ${JSON.parse(bullmq).version}`);
  }
  console.log(`Figures are medians (least to most); --repeats ${options.repeats}.`);
}

async function runStandalone(name) {
  const file = fileURLToPath(new URL(`../${name}.js`, import.meta.url));
  const [code] = await once(
    spawn(process.execPath, [...process.execArgv, file], { stdio: 'inherit' }),
    'exit',
  );
  goal('passes its own checks', code === 0, `exit code ${code}`);
}
