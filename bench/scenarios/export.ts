import type { Readable } from 'node:stream';
import { request } from 'undici';
import { fillLedger } from '../../test/cli/fill-ledger.js';
import { ADMIN_TOKEN, type Fleet } from '../../test/support/fleet.js';
import { FanfoldProcess } from '../../test/support/process.js';
import type { Bench } from '../harness/bench.js';
import { table } from '../harness/report.js';

/** The empty ledger is the baseline: what a process needs in order to start. */
const SIZES = [0, 100_000, 1_000_000];
const RECORDS_A_DAY = 10_000;
const REPORT_PEAK = `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;
const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;

export default async function exportLedger(bench: Bench) {
  console.log('The peak memory of reading the whole ledger, as the ledger grows.\n');
  const fleet = await bench.openFleet({ NODE_OPTIONS });
  const owner = await fleet.customer(await fleet.start('api'));
  await fleet.killAll();
  const ways: Record<string, (records: number) => Promise<Record<string, number>>> = {
    'fanfold export': (records) => byCommand(fleet, ['export'], records + 1),
    'fanfold export --json': (records) => byCommand(fleet, ['export', '--json'], records + 2),
    'CSV route': (records) => byRoute(fleet, records + 1),
    'fanfold audit': () => byCommand(fleet, ['audit'], 1),
  };

  const rows = [];
  for (const [at, records] of SIZES.entries()) {
    const added = records - (SIZES[at - 1] ?? 0);
    await fillLedger(fleet.db.query.bind(fleet.db), owner, added, RECORDS_A_DAY);
    for (const [way, measure] of Object.entries(ways)) {
      rows.push({ way, records, ...(await measure(records)) });
    }
  }
  table(rows.sort((a, b) => a.way.localeCompare(b.way)));
}

async function byCommand(fleet: Fleet, args: string[], lines: number) {
  const command = fleet.add(new FanfoldProcess(args, fleet.env));
  const seconds = await drain(command.child.stdout.removeAllListeners('data'), lines);
  return { 'peak MiB': await peakOf(command), seconds };
}

/** A new process each time, since a peak never falls. */
async function byRoute(fleet: Fleet, lines: number) {
  const api = await fleet.start('api');
  const { body } = await request(`${api.url}/v1/admin/metering-records`, {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, accept: 'text/csv' },
  });
  const seconds = await drain(body, lines);
  api.signal('SIGTERM');
  return { 'peak MiB': await peakOf(api), seconds };
}

/** Returns the seconds that it took to read exactly `expected` lines. */
async function drain(stream: Readable, expected: number) {
  const startedAt = performance.now();
  let lines = 0;
  for await (const chunk of stream) lines += String(chunk).split('\n').length - 1;
  if (lines !== expected) throw new Error(`Read ${lines} lines, and not ${expected}`);
  return Math.round((performance.now() - startedAt) / 100) / 10;
}

async function peakOf(fanfold: FanfoldProcess) {
  if ((await fanfold.exited) !== 0) throw new Error(`fanfold failed: ${fanfold.stderr}`);
  return Math.round(Number(/^peak (\d+)$/m.exec(fanfold.stderr)![1]) / 1024);
}
