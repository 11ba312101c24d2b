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
  const [ours, durable, inMemory] = results.map(({ runs }) => median(runs));
  const best = Math.min(durable, inMemory);
  goal('a median of at most 1,100 ms', ours <= 1100, `${figure(ours)} ms`);
  goal('no slower than either BullMQ', ours <= best, `${figure(ours)} against ${figure(best)} ms`);
}
