import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Contender } from '../contenders/contender.js';
import { Fanfold } from '../contenders/fanfold.js';
import { openBullmq } from '../contenders/peers.js';
import { arrive, percent } from '../harness/arrivals.js';
import type { Bench } from '../harness/bench.js';
import {
  CALL_MS,
  CAPACITY,
  DEADLINE_MS,
  DESCRIPTION,
  SEGMENTS,
  SLOTS,
} from '../harness/busy-fleet.js';
import { lineChart, saveChart } from '../harness/chart.js';
import type { Reply } from '../harness/http.js';
import { checkResults, newSegments } from '../harness/load.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';

interface Entry {
  name: string;
  contender: Contender;
  /** What its requests have besides the segments and the deadline. */
  fields: object;
}

const LOADS = [0.5, 0.8, 1, 1.5, 2, 3];
/** Time for the queue to settle at a new load. */
const RAMP_SECONDS = 6;
/** The work of half a deadline: enough to keep the slots busy, and to be in time if they lag. */
const MAX_WAITING = (SLOTS * DEADLINE_MS) / CALL_MS / 2;

const METHOD = `The capacity is ${CAPACITY} requests a second. All contenders get the same random arrivals at the same
time. An answer is whole if the caller has every result by the deadline. Fanfold has whenBusy: refuse.
BullMQ is durable, and has no deadline of its own, so its worker here skips a segment that could not
end in time. The capped one's endpoint also refuses a request while over ${MAX_WAITING} segments wait, a
number worked out for these slots, calls and deadline.
`;

export default async function curve(bench: Bench) {
  const { curveRepeats, curveSeconds, chart } = bench.options;
  console.log(`${DESCRIPTION}${METHOD}Sweeps of the loads: ${curveRepeats}.\n`);
  const entries = await openEntries(bench);
  const sweeps: Awaited<ReturnType<typeof sweep>>[] = [];
  while (sweeps.length < curveRepeats) sweeps.push(await sweep(entries, curveSeconds));

  const lines = entries.map(({ name }, entry) => {
    const points = LOADS.map((_, step) => sweeps.map((one) => one[entry][step]));
    table(
      points.map((runs, step) => ({
        [name]: `${LOADS[step]} × capacity`,
        'whole a second': pluck(runs, 'whole'),
        '% refused': pluck(runs, 'refused'),
        '% late, partial or failed': pluck(runs, 'late'),
      })),
    );
    return { name, values: points.map((runs) => median(pluck(runs, 'whole'))) };
  });

  const ours = lines[0].values;
  const kept = (100 * Math.min(...ours.filter((_, step) => LOADS[step] > 1))) / Math.max(...ours);
  goal('flat past the capacity: at least 90% of its peak', kept >= 90, `${figure(kept)}%`);
  const axis = { name: `Load, × the capacity of ${CAPACITY} requests a second`, values: LOADS };
  saveChart(chart, 'curve', lineChart('Whole answers a second, by the deadline', axis, lines));
}

async function openEntries(bench: Bench): Promise<Entry[]> {
  const fanfold = await Fanfold.open(bench);
  await fanfold.useWorkers(1, SLOTS);
  const bullmq = () => openBullmq(bench, { slots: SLOTS });
  return [
    { name: 'Fanfold', contender: fanfold, fields: { whenBusy: 'refuse' } },
    { name: 'BullMQ', contender: await bullmq(), fields: {} },
    { name: 'BullMQ, capped', contender: await bullmq(), fields: { maxWaiting: MAX_WAITING } },
  ];
}

/** Raises the load step by step, with no pause. Resolves to a summary by entry and by step. */
async function sweep(entries: Entry[], seconds: number) {
  const sendToAll = () => Promise.all(entries.map(attempt));
  const sent: Promise<Reply[][]>[] = [];
  const offer = (load: number, seconds: number) => {
    sent.push(arrive(load * CAPACITY, seconds, sendToAll));
    return sleep(seconds * 1000);
  };
  const starts: number[] = [];
  for (const load of LOADS) {
    await offer(load, RAMP_SECONDS);
    starts.push(performance.now());
    await offer(load, seconds);
  }
  const arrivals = (await Promise.all(sent)).flat();
  return entries.map((_, entry) =>
    starts.map((from) => summarize(pluck(arrivals, entry), from, seconds)),
  );
}

async function attempt({ contender, fields }: Entry) {
  const segments = newSegments(SEGMENTS);
  const body = { segments, params: { ms: CALL_MS }, deadlineMs: DEADLINE_MS, ...fields };
  const reply = await contender.attempt(body);
  assert([200, 503].includes(reply.status), JSON.stringify(reply.body));
  if (reply.whole) checkResults(segments, reply.body, CALL_MS);
  return reply;
}

function summarize(replies: Reply[], from: number, seconds: number) {
  const inside = replies.filter(
    ({ answeredAt }) => answeredAt >= from && answeredAt < from + seconds * 1000,
  );
  const inTime = ({ whole, ms }: Reply) => whole && ms <= DEADLINE_MS;
  const refused = ({ body }: Reply) => body.code === 'overloaded';
  return {
    whole: inside.filter(inTime).length / seconds,
    refused: percent(inside, refused),
    late: percent(inside, (reply) => !refused(reply) && !inTime(reply)),
  };
}
