import { Fanfold } from '../contenders/fanfold.js';
import { openPeers } from '../contenders/peers.js';
import type { Bench } from '../harness/bench.js';
import { barChart, saveChart } from '../harness/chart.js';
import { inTurns, load } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';

/** The retention, and a second or two for the settler to notice and finish. */
const SETTLED_MS = 3000;

export default async function throughput(bench: Bench) {
  const { repeats, seconds, chart } = bench.options;
  console.log('No-op segments of 200 characters, 100 a request, 8 callers, 100 slots.\n');
  const contenders = [await Fanfold.open(bench), ...(await openPeers(bench))];
  const results = await inTurns(contenders, repeats, (one) => load(one, { seconds }));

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

  const [, durable, inMemory, graphile] = leads;
  const settledMs = Math.max(...pluck(results[0].runs, 'settledMs'));
  goal('at least 1.3 × durable BullMQ', durable >= 1.3, `${figure(durable)} ×`);
  goal('at least 1 × BullMQ without persistence', inMemory >= 1, `${figure(inMemory)} ×`);
  goal('at least 0.5 × graphile-worker', graphile >= 0.5, `${figure(graphile)} ×`);
  goal(
    'the ledger is exact within 3 s of the last answer',
    settledMs <= SETTLED_MS,
    `${figure(settledMs)} ms`,
  );
  saveChart(chart, 'throughput', barChart('No-op segments a second, through HTTP', bars));
}
