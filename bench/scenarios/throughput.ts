import { writeFileSync } from 'node:fs';
import type { Contender } from '../contenders/contender.js';
import { Fanfold } from '../contenders/fanfold.js';
import { openPeers } from '../contenders/peers.js';
import type { Bench } from '../harness/bench.js';
import { barChart } from '../harness/chart.js';
import { inTurns, load } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';

/** The retention, and a second or two for the settler to notice and finish. */
const SETTLED_MS = 3000;

export default async function throughput(bench: Bench) {
  const { repeats, seconds, chart } = bench.options;
  console.log('No-op segments of 200 characters, 100 a request, 8 callers, 100 slots.\n');
  const fanfold = await Fanfold.open(bench);
  const tuned = { name: 'Fanfold, no log writer threads' } as Contender;
  const results = await inTurns([fanfold, ...(await openPeers(bench)), tuned], repeats, (one) =>
    one === tuned ? loadWithoutLogWriters(fanfold, { seconds }) : load(one, { seconds }),
  );

  const bars = results.map(({ name, runs }) => ({ name, value: median(pluck(runs, 'rate')) }));
  const leads = bars.map(({ value }) => bars[0].value / value);
  table(
    results.map(({ name, runs }, at) => ({
      contender: name,
      'segments a second': pluck(runs, 'rate'),
      'Fanfold ÷ this': leads[at],
    })),
  );
  cpuTable(results);

  const [, durable, inMemory, plain] = leads;
  const settledMs = Math.max(...pluck(results[0].runs, 'settledMs'));
  goal('at least 1.5 × durable BullMQ', durable >= 1.5, `${figure(durable)} ×`);
  goal('at least 8 × the plain queue', plain >= 8, `${figure(plain)} ×`);
  goal(
    'the ledger is exact within 3 s of the last answer',
    settledMs <= SETTLED_MS,
    `${figure(settledMs)} ms`,
  );
  console.log(`aim    level with BullMQ without persistence: ${figure(inMemory)} ×`);
  if (chart) writeFileSync(chart, barChart('No-op segments a second, through HTTP', bars));
}

/** Shows what this server setting gains. No goal is judged by it. */
async function loadWithoutLogWriters(fanfold: Fanfold, options: { seconds: number }) {
  await fanfold.fleet.db.query('SET GLOBAL innodb_log_writer_threads = OFF');
  try {
    return await load(fanfold, options);
  } finally {
    await fanfold.fleet.db.query('SET GLOBAL innodb_log_writer_threads = ON');
  }
}
