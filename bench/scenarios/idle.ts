import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { timed } from '../harness/load.js';
import { figure, goal, median, spread, table } from '../harness/report.js';
import { queryRate } from '../harness/usage.js';

const ROLES = ['api', 'worker', 'settler'];
const SENTENCE = { text: 'The house is red.', sourceLang: 'en', targetLang: 'es' };

export default async function idle(bench: Bench) {
  const { repeats, seconds } = bench.options;
  console.log('One sentence through Apertium, and then each role alone with nothing to do.\n');
  const fanfold = await Fanfold.open(bench, { engine: 'apertium' });
  const translate = async () =>
    assert.equal((await fanfold.submit(SENTENCE)).text, 'La casa es roja.');
  const first = await timed(translate);
  const later = [];
  while (later.length < 7 * repeats) {
    // A random pause keeps the calls out of step with the worker's polls.
    await sleep(200 + Math.random() * 100);
    later.push(await timed(translate));
  }
  await fanfold.settled();

  const rates: number[] = [];
  for (const role of ROLES) {
    await fanfold.fleet.stop(...ROLES);
    await fanfold.start(role);
    rates.push(await queryRate(fanfold.fleet.db, seconds));
  }

  table(ROLES.map((role, at) => ({ role, 'queries a second': rates[at] })));
  const most = Math.max(...rates);
  console.log(`The first sentence, which starts Apertium: ${figure(first)} ms`);
  goal('at most 25 queries a second a process', most <= 25, figure(most));
  goal('one sentence in under 150 ms', median(later) < 150, `${spread(later)} ms`);
}
