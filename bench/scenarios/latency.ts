import { Fanfold } from '../contenders/fanfold.js';
import { openPeers } from '../contenders/peers.js';
import type { Bench } from '../harness/bench.js';
import { measureLatency } from '../harness/load.js';
import { figure, goal, median, table } from '../harness/report.js';

export default async function latency(bench: Bench) {
  const { repeats } = bench.options;
  console.log('100 segments of 1 s on 100 idle slots.\n');
  const fanfold = await Fanfold.open(bench);
  const results = await measureLatency([fanfold, ...(await openPeers(bench))], repeats);
  await fanfold.settled();

  table(results.map(({ name, runs }) => ({ contender: name, ms: runs })));
  const ours = median(results[0].runs);
  goal('a median of at most 1,070 ms', ours <= 1070, `${figure(ours)} ms`);
}
