import { RELEASED_COMMIT, releasedCheckout } from '../../test/released/checkout.js';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { inTurns, load, measureLatency } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';

export default async function release(bench: Bench) {
  const { repeats, seconds } = bench.options;
  console.log('The loads of throughput and latency, on this checkout and the release in turns.\n');
  const released = await Fanfold.open(bench, { root: await releasedCheckout() });
  const current = await Fanfold.open(bench);
  [current.name, released.name] = ['this checkout', `released, ${RELEASED_COMMIT.slice(0, 7)}`];
  const contenders = [current, released];

  const loads = await inTurns(contenders, repeats, (one) => load(one, { seconds }));
  const rates = loads.map(({ runs }) => pluck(runs, 'rate'));
  const latencies = pluck(await measureLatency(contenders, repeats), 'runs');
  for (const one of contenders) await one.settled();

  table(
    contenders.map(({ name }, at) => ({
      contender: name,
      'segments a second': rates[at],
      'ms for 100 segments of 1 s': latencies[at],
    })),
  );
  cpuTable(loads);
  const [rate, latency] = [rates, latencies].map(([ours, theirs]) => median(ours) / median(theirs));
  goal("at least 0.9 × the release's throughput", rate >= 0.9, `${figure(rate)} ×`);
  goal("at most 1.1 × the release's latency", latency <= 1.1, `${figure(latency)} ×`);
  const [ours, theirs] = loads.map(({ runs }) =>
    median(runs.map(({ cpu }) => cpu.api + cpu.worker)),
  );
  goal(
    "Node's processor time for a segment, API and worker together, is at most half of the release's",
    ours <= theirs / 2,
    `${figure(ours / theirs)} × (${figure(ours)} against ${figure(theirs)} µs)`,
  );
}
