import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Fanfold } from '../contenders/fanfold.js';
import type { Bench } from '../harness/bench.js';
import { timed } from '../harness/load.js';
import { cpuTable, figure, goal, median, pluck, table } from '../harness/report.js';
import { watchCpu } from '../harness/usage.js';

const CHARACTERS = 200_000;
/** The lengths share no factor, so 420 sentences pass before one comes again. */
const PHRASES = [
  ['Every morning', 'After the long winter', 'Although nobody had asked,'],
  ['the old teacher', 'a young doctor', 'my neighbour', 'the captain of the ship'],
  ['carried', 'wanted to buy', 'could not find', 'looked at', 'had already painted'],
  [
    'a small wooden table for the new school.',
    'the books that were lost during the war.',
    'three green chairs in the garden.',
    'the red door of the house near the river.',
    'some flowers, because the children liked them.',
    'a map of the northern mountains.',
    'the boxes before the train left the city.',
  ],
];

const run = promisify(execFile);

export default async function apertium(bench: Bench) {
  const { repeats } = bench.options;
  const { stdout: version } = await run('apertium', ['-V']);
  console.log(`200,000 characters from English to Spanish, with ${version.trim()}.\n`);
  const text = prose();
  const file = join(tmpdir(), 'english.txt');
  writeFileSync(file, text);
  const fanfold = await Fanfold.open(bench, { engine: 'apertium' });

  let expected = '';
  const runBare = async () => (expected = (await run('apertium', ['-u', 'eng-spa', file])).stdout);
  const translate = async () => {
    const cpuSince = watchCpu(fanfold.processes);
    const startedAt = performance.now();
    const answer = await fanfold.submit({ text, sourceLang: 'en', targetLang: 'es' });
    const ms = performance.now() - startedAt;
    const cpu = cpuSince(answer.segments.length);
    assertAlike(answer.text, expected);
    return { ms, cpu };
  };
  const bare: number[] = [];
  const cold = [];
  const warm = [];
  await runBare();
  for (let round = 0; round < repeats; round++) {
    await fanfold.fleet.stop('worker');
    bare.push(await timed(runBare));
    await fanfold.start('worker');
    cold.push(await translate());
    await fanfold.settled();
    warm.push(await translate());
    await fanfold.settled();
  }

  const [coldMs, warmMs] = [cold, warm].map((runs) => pluck(runs, 'ms'));
  // The machine's speed drifts, so each run is compared with the bare one of its own round.
  const speed = (runs: number[]) => median(runs.map((ms, round) => bare[round] / ms));
  const ways = { 'bare apertium': bare, 'Fanfold, a new worker': coldMs, 'Fanfold, warm': warmMs };
  table(Object.entries(ways).map(([way, ms]) => ({ way, ms, 'speed ÷ bare': speed(ms) })));
  cpuTable([{ name: 'warm, without Apertium itself', runs: warm }]);
  goal(
    'at least 0.8 × the speed of bare apertium, warm',
    speed(warmMs) >= 0.8,
    `${figure(speed(warmMs))} × (cold: ${figure(speed(coldMs))} ×)`,
  );
}

function prose() {
  let text = '';
  for (let at = 0; text.length < CHARACTERS; at++) {
    text += PHRASES.map((choices) => choices[at % choices.length]).join(' ');
    text += at % 8 === 7 ? '\n\n' : ' ';
  }
  return text.slice(0, CHARACTERS);
}

/** Apertium may choose another word at the edge of a segment, so a few may differ. */
function assertAlike(actual: string, expected: string) {
  const [ours, theirs] = [actual, expected].map((text) => text.trim().split('\n\n'));
  assert.equal(ours.length, theirs.length, 'paragraphs');
  for (const [at, paragraph] of theirs.entries()) {
    const [found, wanted] = [ours[at], paragraph].map((text): string[] => text.match(/\p{L}+/gu)!);
    const missing = wanted.filter((word) => !found.includes(word));
    assert(missing.length <= wanted.length / 20, `"${ours[at]}" should be "${paragraph}"`);
  }
}
