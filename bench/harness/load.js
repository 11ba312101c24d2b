import assert from 'node:assert/strict';
import { times } from '../../test/support/until.js';
import { clock } from '../contenders/work.js';
import { watchCpu } from './usage.js';

export const SEGMENTS = 100;
const CHARACTERS = 200;
/** Past the retention, so that settlement is at work when the measurement starts. */
const RAMP_MS = 1500;

let sent = 0;

/**
 * Sends segments that each take `ms`, and checks every result. No two are alike, so that none can
 * stand in for another. Returns when the work on each began, if it slept.
 */
export async function ask(contender, { ms = 0, count = SEGMENTS } = {}) {
  const segments = times(count, () => `segment ${sent++} `.padEnd(CHARACTERS, 'of some text '));
  const answer = await contender.submit({ segments, params: { ms } });
  assert.equal(answer.segments.length, count);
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
export async function load(contender, { seconds, callers = 8, ms = 0 }) {
  const cpuSince = watchCpu(contender.processes);
  const from = clock() + RAMP_MS + ms;
  const to = from + seconds * 1000;
  const inside = (start, end) => Math.max(0, Math.min(end, to) - Math.max(start, from));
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
export async function saturate(contender, { slots, ms, seconds }) {
  const callers = Math.ceil((3 * slots) / SEGMENTS) + 1;
  const run = await load(contender, { seconds, callers, ms });
  return { ...run, busy: (100 * run.busySlots) / slots };
}

export async function timed(action) {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/**
 * Measures each entry once a round, after a round of warm-up. The order rotates, so that neither a
 * busy spell nor what one leaves behind always falls on the same entry.
 */
export async function inTurns(entries, rounds, measure) {
  const results = entries.map(({ name }) => ({ name, runs: [] }));
  for (let round = 0; round <= rounds; round++) {
    for (const step of entries.keys()) {
      const at = (round + step) % entries.length;
      const run = await measure(entries[at]);
      if (round > 0) results[at].runs.push(run);
    }
  }
  return results;
}
