import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '../../test/support/until.js';
import type { Answer, Contender } from '../contenders/contender.js';
import { clock } from '../contenders/work.js';
import { watchCpu } from './usage.js';

export const SEGMENTS = 100;
const CHARACTERS = 200;
/** Past the retention, so that settlement is at work when the measurement starts. */
const RAMP_MS = 1500;

interface LoadOptions {
  seconds: number;
  callers?: number;
  /** How long each segment takes. */
  ms?: number;
}

let sent = 0;

/** All texts differ, so a result in the wrong place is noticed. */
export function newSegments(count: number) {
  return times(count, () => `segment ${sent++} `.padEnd(CHARACTERS, 'of some text '));
}

/** Sends segments that each take `ms`, and resolves to what `checkResults` returns. */
export async function ask(contender: Contender, { ms = 0, count = SEGMENTS } = {}) {
  const segments = newSegments(count);
  return checkResults(segments, await contender.submit({ segments, params: { ms } }), ms);
}

/** Fails on a wrong result. Returns the time at which each segment began, if `ms` is set. */
export function checkResults(segments: string[], answer: Answer, ms: number) {
  assert.equal(answer.segments.length, segments.length);
  return answer.segments.map(({ result }, at) => {
    const [text, beganAt] = String(result).split('@');
    assert.equal(text, segments[at].toUpperCase());
    assert.equal(beganAt !== undefined, ms > 0);
    return Number(beganAt);
  });
}

/**
 * Keeps each caller asking, and measures a window after the ramp. A request or a segment that
 * crosses an edge of the window counts by the share that lies inside.
 */
export async function load(contender: Contender, { seconds, callers = 8, ms = 0 }: LoadOptions) {
  const cpuSince = watchCpu(contender.processes);
  const from = clock() + RAMP_MS + ms;
  const to = from + seconds * 1000;
  const inside = (start: number, end: number) =>
    Math.max(0, Math.min(end, to) - Math.max(start, from));
  let [all, counted, busyMs] = [0, 0, 0];
  const call = async () => {
    for (let start = clock(); start < to; start = clock()) {
      const beginnings = await ask(contender, { ms });
      const end = clock();
      all += SEGMENTS;
      counted += (SEGMENTS * inside(start, end)) / (end - start);
      if (ms > 0) for (const at of beginnings) busyMs += inside(at, at + ms);
    }
  };
  await Promise.all(times(callers, call));
  const settledMs = await timed(() => contender.settled?.());
  return {
    rate: counted / seconds,
    busySlots: busyMs / (to - from),
    settledMs,
    cpu: cpuSince(all),
  };
}

/** The percentage of slots at work, with three segments on offer for each. */
export async function saturate(
  contender: Contender,
  { slots, ms, seconds }: { slots: number; ms: number; seconds: number },
) {
  const callers = Math.ceil((3 * slots) / SEGMENTS) + 1;
  const run = await load(contender, { seconds, callers, ms });
  return { ...run, busy: (100 * run.busySlots) / slots };
}

/** The milliseconds that each contender takes for 100 segments of 1 s, on idle slots. */
export async function measureLatency(contenders: Contender[], repeats: number) {
  // Quick calls let the compiler warm up, which one slow call would not.
  await inTurns(contenders, 4, (one) => ask(one));
  return inTurns(contenders, 3 * repeats, async (one) => {
    // A random pause keeps the calls out of step with the workers' polls.
    await sleep(100 + Math.random() * 100);
    return timed(() => ask(one, { ms: 1000 }));
  });
}

export async function timed(action: () => unknown) {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/**
 * Measures each entry once a round, after a round of warm-up. The order rotates, so that noise on
 * the machine, or cleanup after the run before, does not always slow the same entry.
 */
export async function inTurns<Entry extends { name: string }, Run>(
  entries: Entry[],
  rounds: number,
  measure: (entry: Entry) => Promise<Run>,
) {
  const results = entries.map(({ name }) => ({ name, runs: [] as Run[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const step of entries.keys()) {
      const at = (round + step) % entries.length;
      const run = await measure(entries[at]);
      if (round > 0) results[at].runs.push(run);
    }
  }
  return results;
}
