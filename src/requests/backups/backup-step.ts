import type { Connection } from '../../database/connection.js';
import type { ListedEngine } from '../../engines/catalog/engine.repository.js';
import { countPending } from '../../segments/probe.js';
import { readProgress } from '../../segments/progress.js';
import type { Next, Standing } from '../continuations/step.js';
import { backupOf } from './backup-route.js';
import { needsBackup, type Pace, windowMs } from './backup-rule.js';

/** Bounds what a look reads of a queue. */
const MOST_COUNTED = 5000;

/** Gives the rest of a request to its backup, once its own engine cannot finish it. */
export async function backupStep(db: Connection, standing: Standing): Promise<Next | undefined> {
  const { request, engines, totalMs, leftMs } = standing;
  const route = backupOf(request);
  const engine = engines.find(({ name }) => name === route?.engine);
  if (route === undefined || engine === undefined) return undefined;
  const own = engines.find(({ name }) => name === request.engine);
  const first = paceOf(own, request.accountId);
  const pending = (name: string, position = Number.MAX_SAFE_INTEGER): Promise<number> =>
    countPending(db, name, position, MOST_COUNTED);
  const [progress, ahead, queued, queuedForBackup] = await db.together(
    readProgress(db, request.id, windowMs(totalMs, first)),
    pending(request.engine, request.lastPosition),
    pending(request.engine),
    pending(engine.name),
  );
  const isDue = needsBackup({
    ...progress,
    totalMs,
    leftMs,
    ahead,
    first: { ...first, queued },
    backup: { ...paceOf(engine, request.accountId), queued: queuedForBackup },
  });
  if (!isDue) return undefined;
  return { step: 'backup', plan: { ...route, engine, segments: [], layout: request.layout } };
}

function paceOf(engine: ListedEngine | undefined, accountId: string): Omit<Pace, 'queued'> {
  if (engine === undefined) return { hasWorker: false, paused: false, measured: null };
  const { slots, paused, pausedFor, segmentsPerSecond, callMs, batch = 1 } = engine;
  return {
    hasWorker: Boolean(slots),
    paused: paused && (pausedFor ?? accountId) === accountId,
    // Workers report a call's time for each of its segments.
    measured: segmentsPerSecond && callMs ? { segmentsPerSecond, callMs: callMs * batch } : null,
  };
}
