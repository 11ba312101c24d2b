import { expect, it } from '@jest/globals';
import { needsBackup, type Pace, type Situation } from './backup-rule.js';

const HEALTHY: Pace = {
  hasWorker: true,
  paused: false,
  measured: { segmentsPerSecond: 100, callMs: 100 },
  queued: 0,
};

/** After 2 s of 10, half of 400 segments are done, at 100 a second. */
const ON_TIME: Situation = {
  totalMs: 10_000,
  leftMs: 8000,
  unfinished: 200,
  failed: 0,
  failedSinceLastDone: 0,
  onFirstAttempt: 10,
  startedMs: 2000,
  lastDoneMs: 10,
  recentlyDone: 100,
  recentSpanMs: 1100,
  callMs: 100,
  ahead: 190,
  first: HEALTHY,
  backup: HEALTHY,
};
const SILENT = { lastDoneMs: 1200, recentlyDone: 0, recentSpanMs: null, callMs: 1200 };
const SLOW = { recentlyDone: 20, callMs: 500, leftMs: 6000 };
const WAITING = { ...SILENT, startedMs: null, lastDoneMs: null, unfinished: 10, callMs: 0 };
const paused = { ...HEALTHY, paused: true };
const gone = { ...HEALTHY, hasWorker: false };

it.each<[string, Partial<Situation>]>([
  ['is on time', {}],
  ['is paused, but has just given a result', { first: paused }],
  ['has failed one segment, and has others to do', { failed: 1, failedSinceLastDone: 1 }],
  [
    'has failed some calls, while most still run',
    { ...SILENT, failedSinceLastDone: 30, onFirstAttempt: 70 },
  ],
  ['is too slow, while the backup can still wait', { ...SLOW, leftMs: 8000 }],
  ['has given few results lately, at its usual speed', { ...SLOW, callMs: 100 }],
  ['has a queue that it will get through', { ...WAITING, ahead: 500 }],
  ['is down, and so is the backup', { ...SILENT, first: paused, backup: paused }],
  [
    'has failed a segment, and the backup has no worker',
    { unfinished: 0, failed: 1, backup: gone },
  ],
  ['has ended without a failure', { unfinished: 0 }],
  [
    'is too slow, and the backup slower',
    { ...SLOW, backup: { ...HEALTHY, measured: { segmentsPerSecond: 10, callMs: 1000 } } },
  ],
  ['hangs, and no call of the backup fits any more', { ...SILENT, leftMs: 90 }],
])('stays with a first engine that %s', (_, changes) => {
  expect(needsBackup({ ...ON_TIME, ...changes })).toBe(false);
});

it.each<[string, Partial<Situation>]>([
  ['is paused', { ...SILENT, first: paused }],
  ['has no worker', { ...SILENT, first: gone }],
  ['fails every segment', { ...SILENT, failed: 10, failedSinceLastDone: 10 }],
  ['fails every call, with attempts left', { ...SILENT, failedSinceLastDone: 10 }],
  ['has ended with a failure', { unfinished: 0, failed: 1 }],
  ['is too slow', SLOW],
  [
    'is too slow, with a backup that is not measured',
    { ...SLOW, backup: { ...HEALTHY, measured: null } },
  ],
  ['is too slow for many requests', { ...SLOW, leftMs: 8000, first: { ...HEALTHY, queued: 400 } }],
  ['hangs', { ...SILENT, leftMs: 6000 }],
  ['has too long a queue', { ...WAITING, ahead: 900, first: { ...HEALTHY, queued: 900 } }],
  ['has not begun when time runs out', { ...WAITING, ahead: 10, leftMs: 1200 }],
])('leaves a first engine that %s', (_, changes) => {
  expect(needsBackup({ ...ON_TIME, ...changes })).toBe(true);
});
