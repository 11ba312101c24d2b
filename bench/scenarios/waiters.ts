import { setTimeout as sleep } from 'node:timers/promises';
import { times, until } from '../../test/support/until.js';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { ask } from '../harness/load.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';
import { memoryMb, queryRate } from '../harness/usage.js';

const SIZES = [10, 1000];

export default async function waiters(bench: Bench) {
  const { repeats, seconds } = bench.options;
  console.log('Callers of 10 segments wait on a new node, while no other process runs.\n');
  const fanfold = await Fanfold.open(bench, { settler: false });
  const results = SIZES.map((): Awaited<ReturnType<typeof wait>>[] => []);
  for (let round = 0; round < repeats; round++) {
    for (const [at, size] of SIZES.entries()) results[at].push(await wait(fanfold, size, seconds));
  }
  await fanfold.start('settler');
  await fanfold.settled();

  table(
    results.map((runs, at) => ({
      waiters: SIZES[at],
      'queries a second': pluck(runs, 'queries'),
      'resident MB': pluck(runs, 'resident'),
      'peak MB': pluck(runs, 'peak'),
    })),
  );
  const [few, many] = results.map((runs) => median(pluck(runs, 'queries')));
  const peak = Math.max(...pluck(results[1], 'peak'));
  goal('1,000 cost at most 2 × the queries of 10', many <= 2 * few, `${figure(many / few)} ×`);
  goal('under 400 MB', peak < 400, `${figure(peak)} MB at the peak`);
}

async function wait(fanfold: Fanfold, size: number, seconds: number) {
  await fanfold.fleet.stop('api', 'worker');
  await fanfold.start('api');
  const answers = Promise.all(times(size, () => ask(fanfold, { count: 10 })));
  const admitted = async () =>
    (await fanfold.fleet.db.count("requests WHERE status = 'active'")) === size;
  await Promise.race([answers, until(admitted, 120_000)]);
  // Polls slow down as the youngest waiter ages, so both sizes are measured at the same age.
  await sleep(500);
  const queries = await queryRate(fanfold.fleet.db, seconds);
  const { resident } = memoryMb(fanfold.api);
  await fanfold.start('worker');
  await answers;
  return { queries, resident, peak: memoryMb(fanfold.api).peak };
}
