import type { Connection } from '../database/connection.js';
import { msSince, NOW } from '../database/sql.js';

/** How far a request is, and how fast it has lately been. */
export interface Progress {
  /** Pending or processing. */
  unfinished: number;
  failed: number;
  /** The segments with a failed attempt since the last result, whether or not they have one left. */
  failedSinceLastDone: number;
  /** Those whose first attempt is still running. */
  onFirstAttempt: number;
  /** Since its first claim. Null if no segment has started. */
  startedMs: number | null;
  /** Since its last result. Null if it has none. */
  lastDoneMs: number | null;
  /** The results within the window, and the time from the first's start to the last's end. */
  recentlyDone: number;
  recentSpanMs: number | null;
  /** How long those results took, or the segments in progress have taken so far, whichever is more. */
  callMs: number;
}

/** The attempt that holds a lease has not failed yet. */
const HAS_FAILED = `(status = 'failed' OR status = 'processing' AND attempts > (lease_token IS NOT NULL))`;

/** Reads all of a request's segments, without locks. */
export async function readProgress(
  db: Connection,
  requestId: string,
  windowMs: number,
): Promise<Progress> {
  const own = 'FROM segments FORCE INDEX (PRIMARY) WHERE request_id = :requestId';
  const recent = `status = 'done' AND finished_at > ${NOW} - INTERVAL :windowUs MICROSECOND`;
  const [row] = await db.query<[Record<keyof Progress, string | null>]>(
    `SELECT COUNT(IF(status IN ('pending', 'processing'), 1, NULL)) AS unfinished,
       COUNT(IF(status = 'failed', 1, NULL)) AS failed,
       COUNT(IF(${HAS_FAILED} AND finished_at > COALESCE(
         (SELECT MAX(finished_at) ${own} AND status = 'done'), '2000-01-01'), 1, NULL)) AS failedSinceLastDone,
       COUNT(IF(status = 'processing' AND NOT ${HAS_FAILED}, lease_token, NULL)) AS onFirstAttempt,
       ${msSince('MIN(started_at)')} AS startedMs,
       ${msSince("MAX(IF(status = 'done', finished_at, NULL))")} AS lastDoneMs,
       COUNT(IF(${recent}, 1, NULL)) AS recentlyDone,
       TIMESTAMPDIFF(MICROSECOND, MIN(IF(${recent}, started_at, NULL)),
         MAX(IF(${recent}, finished_at, NULL))) DIV 1000 AS recentSpanMs,
       GREATEST(COALESCE(AVG(IF(${recent}, TIMESTAMPDIFF(MICROSECOND, started_at, finished_at) DIV 1000, NULL)), 0),
         COALESCE(AVG(IF(status = 'processing', ${msSince('started_at')}, NULL)), 0)) AS callMs
     ${own}`,
    { requestId, windowUs: Math.round(windowMs * 1000) },
  );
  const numbers = Object.entries(row).map(([name, sum]) => [name, sum === null ? null : +sum]);
  return Object.fromEntries(numbers) as Progress;
}
