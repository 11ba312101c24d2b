import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { saturate } from '../harness/load.js';
import { cpuTable, figure, table } from '../harness/report.js';

const WORKERS = 2;
const FIRST = 1000;
/** More would need more callers than an account may have waiting. */
const MOST = 64_000;
const HALVINGS = 2;

export default async function ceiling(bench: Bench) {
  const { seconds } = bench.options;
  console.log(`Segments of 1 s, saturated, on ${WORKERS} worker processes; one run a size.\n`);
  const fanfold = await Fanfold.open(bench);
  const steps: { slots: number; run: Awaited<ReturnType<typeof saturate>> }[] = [];
  let [largestBusy, smallestIdle] = [0, Infinity];
  const attempt = async (slots: number) => {
    await fanfold.useWorkers(WORKERS, slots / WORKERS);
    const run = await saturate(fanfold, { slots, ms: 1000, seconds });
    steps.push({ slots, run });
    if (run.busy >= 90) largestBusy = slots;
    else smallestIdle = slots;
  };
  for (let slots = FIRST; slots <= MOST && slots < smallestIdle; slots *= 2) await attempt(slots);
  for (let step = 0; step < HALVINGS && smallestIdle < Infinity; step++) {
    await attempt((largestBusy + smallestIdle) / 2);
  }

  steps.sort((a, b) => a.slots - b.slots);
  table(
    steps.map(({ slots, run }) => ({ slots, '% busy': run.busy, 'settled in ms': run.settledMs })),
  );
  cpuTable(steps.map(({ slots, run }) => ({ name: `${figure(slots)} slots`, runs: [run] })));
  console.log(
    largestBusy > 0
      ? `One MySQL, on the same cores as all the rest, kept ${figure(largestBusy)} slots 90% busy.`
      : `Not even ${figure(smallestIdle)} slots were 90% busy.`,
  );
}
