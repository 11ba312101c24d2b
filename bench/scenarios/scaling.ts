import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { inTurns, saturate } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';

const SLOTS = 25;

export default async function scaling(bench: Bench) {
  const { repeats, seconds } = bench.options;
  console.log('Segments of 100 ms, saturated, on worker processes of 25 slots.\n');
  const fanfold = await Fanfold.open(bench);
  const results = [];
  for (const workers of [1, 2, 4, 8]) {
    await fanfold.useWorkers(workers, SLOTS);
    const [{ runs }] = await inTurns([fanfold], repeats, (one) =>
      saturate(one, { slots: workers * SLOTS, ms: 100, seconds }),
    );
    results.push({ name: `${workers} × ${SLOTS} slots`, runs });
  }

  table(results.map(({ name, runs }) => ({ workers: name, '% busy': pluck(runs, 'busy') })));
  cpuTable(results);
  const busy = median(pluck(results.at(-1)!.runs, 'busy'));
  goal('slots at least 90% busy with 8 workers', busy >= 90, `${figure(busy)}%`);
}
