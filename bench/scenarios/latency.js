import { setTimeout as sleep } from 'node:timers/promises';
import { Fanfold } from '../contenders/fanfold.js';
import { openPeers } from '../contenders/peers.js';
import { ask, inTurns, timed } from '../harness/load.js';
import { figure, goal, median, table } from '../harness/report.js';

export default async function latency({ repeats }) {
  console.log('100 segments of 1 s on 100 idle slots.\n');
  const fanfold = await Fanfold.open();
  const contenders = [fanfold, ...(await openPeers())];
  // Quick calls let the compiler warm up, which one slow call would not.
  await inTurns(contenders, 4, (one) => ask(one));
  const results = await inTurns(contenders, 3 * repeats, async (one) => {
    // A call should meet the workers' polls at any phase.
    await sleep(100 + Math.random() * 100);
    return timed(() => ask(one, { ms: 1000 }));
  });
  await fanfold.settled();

  table(results.map(({ name, runs }) => ({ contender: name, ms: runs })));
  const [ours, durable, inMemory] = results.map(({ runs }) => median(runs));
  const best = Math.min(durable, inMemory);
  goal('a median of at most 1,100 ms', ours <= 1100, `${figure(ours)} ms`);
  goal('no slower than either BullMQ', ours <= best, `${figure(ours)} against ${figure(best)} ms`);
}
