// Peak memory of exporting a ledger of 0, 100,000 and 1,000,000 records. Run it after a build.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { request } from 'undici';
import { PrivateServer } from '../dist/src/cli/local/private-server.js';
import { fillLedger } from '../test/cli/fill-ledger.js';
import { ADMIN_TOKEN, Fleet } from '../test/support/fleet.js';
import { FanfoldProcess } from '../test/support/process.js';

/** The empty ledger is the baseline: what a process needs in order to start. */
const SIZES = [0, 100_000, 1_000_000];
const RECORDS_A_DAY = 10_000;
const REPORT_PEAK = `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;
const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;

const fleet = new Fleet();
const WAYS = {
  'fanfold export': (size) => byCommand(['export'], size + 1),
  'fanfold export --json': (size) => byCommand(['export', '--json'], size + 2),
  'CSV route': (size) => byRoute(size + 1),
  'fanfold audit': () => byCommand(['audit'], 1),
};

const scratch = mkdtempSync(join(tmpdir(), 'fanfold-bench-'));
const server = new PrivateServer(join(scratch, 'database'));
try {
  await server.start();
  await fleet.open({ NODE_OPTIONS }, server.url);
  const owner = await fleet.customer(await fleet.start('api'));
  await fleet.killAll();
  const [{ version }] = await fleet.db.query('SELECT VERSION() AS version');
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}, MySQL ${version}`);

  const rows = [];
  for (const [at, records] of SIZES.entries()) {
    const added = records - (SIZES[at - 1] ?? 0);
    await fillLedger((...statement) => fleet.db.query(...statement), owner, added, RECORDS_A_DAY);
    for (const [way, measure] of Object.entries(WAYS)) {
      rows.push({ way, records, ...(await measure(records)) });
    }
  }
  console.table(rows.sort((a, b) => a.way.localeCompare(b.way)));
} finally {
  await fleet.close();
  await server.stop('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
}

async function byCommand(args, lines) {
  const command = new FanfoldProcess(args, fleet.env);
  fleet.processes.push(command);
  const seconds = await drain(command.child.stdout.removeAllListeners('data'), lines);
  return { 'peak MiB': await peakOf(command), seconds };
}

/** A new process each time, since a peak never falls. */
async function byRoute(lines) {
  const api = await fleet.start('api');
  const { body } = await request(`${api.url}/v1/admin/metering-records`, {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, accept: 'text/csv' },
  });
  const seconds = await drain(body, lines);
  api.signal('SIGTERM');
  return { 'peak MiB': await peakOf(api), seconds };
}

/** Returns the seconds that it took to read exactly `expected` lines. */
async function drain(stream, expected) {
  const startedAt = performance.now();
  let lines = 0;
  for await (const chunk of stream) lines += String(chunk).split('\n').length - 1;
  if (lines !== expected) throw new Error(`Read ${lines} lines, and not ${expected}`);
  return Math.round((performance.now() - startedAt) / 100) / 10;
}

async function peakOf(fanfold) {
  if ((await fanfold.exited) !== 0) throw new Error(`fanfold failed: ${fanfold.stderr}`);
  return Math.round(/^peak (\d+)$/m.exec(fanfold.stderr)[1] / 1024);
}
