import { setTimeout as sleep } from 'node:timers/promises';
import { Fanfold } from '../contenders/fanfold.js';
import { load } from '../harness/load.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';
import { memoryMb, MYSQLD } from '../harness/usage.js';

const SAMPLES = 40;
/** Purge runs in bursts, so a list this short is noise. */
const SHORT_HISTORY = 1000;

export default async function soak({ soakSeconds: seconds }) {
  console.log(`The load of throughput for ${seconds} s.`);
  console.log('The goals compare the medians of the second quarter and the last.\n');
  const fanfold = await Fanfold.open();
  const [{ rate }, samples] = await Promise.all([
    load(fanfold, { seconds }),
    watch(fanfold, seconds),
  ]);
  table(samples);
  console.log(`${figure(rate)} segments a second, and the ledger is exact.`);

  const compare = (column, what, holds) => {
    const quarter = (at) =>
      pluck(samples, column).slice((at * SAMPLES) / 4, ((at + 1) * SAMPLES) / 4);
    const [early, late] = [median(quarter(1)), median(quarter(3))];
    goal(`${column} ${what}`, holds(early, late), `${figure(early)}, then ${figure(late)}`);
  };
  // The server is left out: it takes its buffer pool bit by bit.
  for (const { role } of fanfold.processes.filter((one) => one !== MYSQLD)) {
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

async function watch({ db, processes }, seconds) {
  const startedAt = performance.now();
  const elapsed = () => (performance.now() - startedAt) / 1000;
  const samples = [];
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
