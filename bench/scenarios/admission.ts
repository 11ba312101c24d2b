import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { timed } from '../harness/load.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';

/** Another caller's small calls, by name. */
type Calls = Record<string, () => Promise<void>>;
type ProbeOptions = { takesSlots?: boolean };

const CHARACTERS = 1_000_000;
const WARM_UP_MS = 2000;
const QUIET_MS = 500;
/** About as long as an admission. */
const BASELINE_MS = 600;
const LINE = 'The night train left the coast at ten, and reached the hills before the sun did.';
const cue = (comma: string) =>
  `7\n00:01:00${comma}000 --> 00:01:04${comma}000\n<i>Listen.</i> ${LINE}\n\n`;

/** A name, a format, a piece that is repeated, and what comes first. */
const DOCUMENTS = [
  ['text', 'text', `${LINE} ${LINE} ${LINE}\n\n`],
  ['html', 'html', `<p>${LINE} Read <a href="/times">the <b>times</b></a> &amp; book.</p>\n`],
  ['markdown', 'markdown', `## Trains\n\n${LINE} Read **the [times](t.md)**.\n\n- ${LINE}\n\n`],
  ['srt', 'srt', cue(',')],
  ['vtt', 'vtt', cue('.'), 'WEBVTT\n\n'],
  ['one line, no spaces', 'text', 'nighttrain'],
];

/** Neither engine does any work on the document, so that only its admission is measured. */
const ENGINES = {
  other: { engine: 'pseudo', sourceLang: 'en', targetLang: 'en-XA' },
  same: { engine: 'work', sourceLang: 'en', params: { ms: 300, refuse: true } },
};

export default async function admission(bench: Bench) {
  const { repeats } = bench.options;
  console.log("Another caller's small calls, while 1,000,000 characters are admitted.");
  console.log('A delay is the slowest call, less the median call of the quiet time before.\n');
  const fanfold = await Fanfold.open(bench);
  // The other engine is published, and then has no worker.
  await fanfold.fleet.stop('worker');
  await fanfold.start('worker', { ENGINES: 'pseudo' });
  await fanfold.useWorkers(1, 100);
  const { key } = await fanfold.fleet.customer(fanfold.api);
  const calls = {
    read: async () => assert.match(String(await fanfold.send('/v1/engines')), /"work"/),
    sentence: async () =>
      assert.equal((await fanfold.submit({ text: LINE })).text, LINE.toUpperCase()),
  };
  const admitEach = async (engine: keyof typeof ENGINES, label: string = engine) => {
    const rows = [];
    for (const [document, format, piece, head = ''] of DOCUMENTS) {
      const text = head + piece.repeat((CHARACTERS - head.length) / piece.length);
      const json = Buffer.from(JSON.stringify({ text, format, ...ENGINES[engine] }));
      const run = () => admit(fanfold, json, key, calls, { takesSlots: engine === 'same' });
      rows.push(await rowOf({ engine: label, document }, repeats, run));
    }
    return rows;
  };

  await probe(calls, sleep(WARM_UP_MS));
  const rows = [...(await admitEach('other')), ...(await admitEach('same'))];
  const baseline = await rowOf({ engine: '', document: 'none' }, repeats, () =>
    measure(calls, () => sleep(BASELINE_MS)),
  );

  // For comparison only: the API without the option that its deployments give it.
  await fanfold.fleet.stop('api');
  await fanfold.start('api', { NODE_OPTIONS: '' });
  await probe(calls, sleep(WARM_UP_MS));
  const untuned = await admitEach('other', "other, Node's usual pool");

  table([baseline, ...rows, ...untuned]);
  const delays = rows.flatMap((row) => [row['read delay'], row['sentence delay']]);
  const [usual, worst] = [Math.max(...delays.map(median)), Math.max(...delays.flat())];
  goal(
    'other callers are delayed by under 100 ms',
    worst < 100,
    `${figure(worst)} ms at worst (the highest median is ${figure(usual)} ms)`,
  );
}

async function rowOf(
  names: Record<string, string>,
  repeats: number,
  run: () => Promise<Record<string, number>>,
) {
  const runs: Record<string, number>[] = [];
  while (runs.length < repeats) runs.push(await run());
  const columns = Object.keys(runs[0]).map((column) => [column, pluck(runs, column)]);
  return { ...names, ...Object.fromEntries(columns) };
}

async function admit(
  fanfold: Fanfold,
  json: Buffer,
  key: string,
  calls: Calls,
  options: ProbeOptions,
) {
  let reply!: Buffer;
  const send = async () => {
    reply = await fanfold.send('/v1/requests', json, { key, prefer: 'respond-async' });
  };
  const run = await measure(calls, send, options);
  // Parsed only now: it would hold up this process, and count as a delay.
  const { id, counts } = JSON.parse(String(reply));
  assert(counts.total >= CHARACTERS / 500, `only ${counts.total} segments`);
  await fanfold.send(`/v1/requests/${id}/cancel`, '{}', { key });
  fanfold.expectRecord([], []);
  await fanfold.settled();
  return run;
}

async function measure(calls: Calls, action: () => Promise<void>, options?: ProbeOptions) {
  const quiet = await probe(calls, sleep(QUIET_MS));
  const acting = timed(action);
  const during = await probe(calls, acting, options);
  const run: Record<string, number> = { ms: await acting };
  for (const name of Object.keys(calls)) {
    run[`${name} ms`] = median(quiet[name]);
    run[`${name} delay`] = Math.max(...during[name]) - median(quiet[name]);
  }
  return run;
}

/**
 * Repeats each call until `end`, and resolves to their times by name. If the document then takes
 * every slot, the last call counts up to `end`: what follows is the engine's time.
 */
async function probe(calls: Calls, end: Promise<unknown>, { takesSlots }: ProbeOptions = {}) {
  let endedAt = Infinity;
  const repeat = async ([name, call]: [string, Calls[string]]) => {
    const ms = [];
    while (endedAt === Infinity) {
      const beganAt = performance.now();
      const took = await timed(call);
      ms.push(takesSlots ? Math.min(took, endedAt - beganAt) : took);
      await sleep(5);
    }
    return [name, ms] as const;
  };
  const [, ...named] = await Promise.all([
    end.finally(() => (endedAt = performance.now())),
    ...Object.entries(calls).map(repeat),
  ]);
  return Object.fromEntries(named);
}
