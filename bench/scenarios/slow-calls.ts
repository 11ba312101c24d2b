import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_CONCURRENCY } from '../../src/engines/open-engines.js';
import { times } from '../../test/support/until.js';
import type { Contender } from '../contenders/contender.js';
import { Fanfold } from '../contenders/fanfold.js';
import { openBullmq, openGraphile } from '../contenders/peers.js';
import { clock } from '../contenders/work.js';
import type { Bench } from '../harness/bench.js';
import { newSegments, SEGMENTS } from '../harness/load.js';
import { cpuTable, figure, goal, table } from '../harness/report.js';
import { watchCpu } from '../harness/usage.js';

const CALL = { ms: 5000, moreMs: 10_000 };
/** By then the calls that began together have spread out. */
const RAMP_MS = 25_000;
const WINDOW_MS = 15_000;
const ACCOUNTS = 8;

export default async function slowCalls(bench: Bench) {
  const { slots } = bench.options;
  console.log(`Calls of 5 to 15 s on ${figure(slots)} slots; one run each.\n`);
  const contenders = [
    () => openFanfold(bench, slots),
    () => openBullmq(bench, { slots }),
    () => openGraphile(bench, { slots }),
  ];
  const results = [];
  for (const open of contenders) {
    const contender = await open();
    results.push({ name: contender.name, runs: [await keepBusy(contender, slots)] });
    await bench.closeFleets();
  }
  table(results.map(({ name, runs }) => ({ contender: name, '% busy': runs[0].busy })));
  cpuTable(results);
  const { busy } = results[0].runs[0];
  goal(`${figure(slots)} slots are 90% busy`, busy >= 90, `${figure(busy)}%`);
}

async function openFanfold(bench: Bench, slots: number) {
  const fanfold = await Fanfold.open(bench);
  const workers = Math.ceil(slots / MAX_CONCURRENCY);
  await fanfold.useWorkers(workers, Math.ceil(slots / workers));
  // A node admits one account's requests one at a time, which would be the limit.
  await fanfold.addAccounts(ACCOUNTS - 1);
  return fanfold;
}

/** Offers two segments for each slot, and measures a window after the ramp. */
async function keepBusy(contender: Contender, slots: number) {
  const from = clock() + RAMP_MS;
  const to = from + WINDOW_MS;
  const callers = Math.ceil((2 * slots) / SEGMENTS);
  let [ended, busyMs] = [0, 0];
  const call = async (caller: number) => {
    await sleep((caller / callers) * CALL.moreMs);
    while (clock() < to) {
      const segments = newSegments(SEGMENTS);
      const answer = await contender.submit({ segments, params: CALL });
      for (const [at, { result }] of answer.segments.entries()) {
        const [text, ...clocks] = result.split('@');
        const [beganAt, endedAt] = clocks.map(Number);
        assert.equal(text, segments[at].toUpperCase());
        busyMs += Math.max(0, Math.min(endedAt, to) - Math.max(beganAt, from));
        if (endedAt > from && endedAt <= to) ended++;
      }
    }
  };
  const measure = async () => {
    await sleep(RAMP_MS);
    const cpuSince = watchCpu(contender.processes);
    await sleep(WINDOW_MS);
    return cpuSince(1);
  };
  const [micros] = await Promise.all([measure(), ...times(callers, call)]);
  await contender.settled?.();
  const cpu = Object.entries(micros).map(([role, all]) => [role, all / ended] as const);
  return { busy: (100 * busyMs) / WINDOW_MS / slots, cpu: Object.fromEntries(cpu) };
}
