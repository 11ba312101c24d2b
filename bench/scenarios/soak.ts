import { setTimeout as sleep } from 'node:timers/promises';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { load } from '../harness/load.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';
import { memoryMb } from '../harness/usage.js';

const SAMPLES = 40;
/** Purge runs in bursts, so a list this short is noise. */
const SHORT_HISTORY = 1000;

export default async function soak(bench: Bench) {
  const { soakSeconds: seconds } = bench.options;
  console.log(`The load of throughput for ${seconds} s.`);
  console.log('The goals compare the medians of the second quarter and the last.\n');
  const fanfold = await Fanfold.open(bench);
  const [{ rate }, samples] = await Promise.all([
    load(fanfold, { seconds }),
    watch(fanfold, seconds),
  ]);
  table(samples);
  console.log(`${figure(rate)} segments a second, and the ledger is exact.`);

  const compare = (
    column: string,
    what: string,
    holds: (early: number, late: number) => boolean,
  ) => {
    const quarter = (at: number) =>
      pluck(samples, column).slice((at * SAMPLES) / 4, ((at + 1) * SAMPLES) / 4);
    const [early, late] = [median(quarter(1)), median(quarter(3))];
    goal(`${column} ${what}`, holds(early, late), `${figure(early)}, then ${figure(late)}`);
  };
  // The server is left out: it takes its buffer pool bit by bit.
  for (const { role } of fanfold.fleet.processes) {
    compare(`${role} MB`, 'within 10%', (early, late) => late <= 1.1 * early);
  }
  // Steady growth from nothing would give 2.3 ×.
  for (const rows of ['requests', 'segments']) {
    compare(rows, 'within 1.5 ×', (early, late) => late <= 1.5 * early);
  }
  compare(
    'history list',
    `within 1.5 ×, or under ${figure(SHORT_HISTORY)}`,
    (early, late) => late <= 1.5 * early || late < SHORT_HISTORY,
  );
}

async function watch({ fleet: { db }, processes }: Fanfold, seconds: number) {
  const startedAt = performance.now();
  const elapsed = () => (performance.now() - startedAt) / 1000;
  const samples: Record<string, number>[] = [];
  for (let at = 1; at <= SAMPLES; at++) {
    await sleep(Math.max(0, (at * seconds) / SAMPLES - elapsed()) * 1000);
    const [{ history }] = await db.query(
      "SELECT count AS history FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'",
    );
    samples.push({
      second: elapsed(),
      ...Object.fromEntries(processes.map((one) => [`${one.role} MB`, memoryMb(one).resident])),
      requests: await db.count('requests'),
      segments: await db.count('segments'),
      'history list': Number(history),
    });
  }
  return samples;
}
