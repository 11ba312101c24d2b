import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { fromNow, NOW } from '../database/clock.js';
import type { Lease } from './lease.js';
import { IN_LINE } from './pending.js';
import { SegmentGroup, type SegmentKey } from './segment-group.js';

/** Bounds the size of a claim's statements when an engine has thousands of slots. */
export const MAX_CLAIM = 500;

/**
 * A segment whose worker vanished may be what kills them. So on its last attempt, a takeover runs
 * with no other takeover in its process, and the innocent ones that were claimed with it survive.
 */
export type Takeover = 'ordinary' | 'last';

/** Which segments a worker can take. */
export interface ClaimFilter {
  engine: string;
  maxAttempts: number;
  /** The takeovers that it runs now. */
  running: Takeover[];
}

export interface ClaimOptions extends ClaimFilter {
  slots: number;
  ownerId: string;
  leaseMs: number;
  /** How many a probe has just seen pending. Looking for more could mean a long walk for nothing. */
  pending?: number;
}

interface Candidate extends SegmentKey {
  source: string;
  marks: string | null;
  attempts: number;
  leaseToken: string | null;
}

export interface Job {
  format: string;
  sourceLang: string | null;
  targetLang: string | null;
  /** JSON. */
  params: string;
}

export interface Claimed extends Lease, Pick<Candidate, 'source' | 'marks'> {
  request: Job;
  attempt: number;
  takeover: Takeover | undefined;
}

export interface Claim {
  segments: Claimed[];
  /** Whether the queue held at least as many segments as were asked for. */
  more: boolean;
  /** Requests found closed or past their deadline. The rest of their segments is still in line. */
  closedRequestIds: string[];
}

const CANDIDATES = `SELECT request_id AS requestId, index_no AS \`index\`, source, marks, attempts,
  lease_token AS leaseToken FROM segments FORCE INDEX (queue)`;

/** Runs in one short transaction. It locks rows of `segments` alone, and waits for no lock. */
export async function claim(db: EntityManager, order: ClaimOptions): Promise<Claim> {
  const expired = await lockExpired(db, order);
  const room = order.slots - expired.length;
  const pending = await lockPending(db, order.engine, Math.min(room, order.pending ?? room));
  const candidates = [...expired, ...pending];
  const open = await readOpenRequests(db, candidates);

  const token = randomUUID();
  const segments: Claimed[] = [];
  const closed: Candidate[] = [];
  const spent: Candidate[] = [];
  for (const candidate of candidates) {
    const { requestId, index, source, marks, attempts } = candidate;
    const request = open.get(requestId);
    if (request === undefined) closed.push(candidate);
    else if (attempts >= order.maxAttempts) spent.push(candidate);
    else {
      const takeover = takeoverOf(candidate, order);
      const attempt = attempts + 1;
      segments.push({ requestId, index, token, source, marks, request, attempt, takeover });
    }
  }
  await lease(db, segments, token, order);
  await end(db, closed, "status = 'dropped'");
  await end(db, spent, WORKER_LOST);
  return {
    segments,
    more: candidates.length === order.slots,
    closedRequestIds: [...new Set(closed.map(({ requestId }) => requestId))],
  };
}

/**
 * The engines that have something to claim, each with its pending segments, counted as far as a
 * claim can take. One statement, and no locks.
 */
export async function probe(
  db: EntityManager,
  appetites: ClaimFilter[],
): Promise<Map<string, number>> {
  const selects = appetites.map(
    (appetite) => `SELECT ? AS engine,
      (SELECT COUNT(*) FROM (SELECT 1 ${IN_LINE} LIMIT ${MAX_CLAIM}) seen) AS pending,
      EXISTS (SELECT 1 FROM segments FORCE INDEX (queue) WHERE ${expiredFor(appetite)}) AS expired`,
  );
  const rows = await db.query<{ engine: string; pending: string; expired: string }[]>(
    selects.join(' UNION ALL '),
    appetites.flatMap(({ engine }) => [engine, engine, engine, engine]),
  );
  const found = rows.filter(({ pending, expired }) => Number(pending) + Number(expired) > 0);
  return new Map(found.map(({ engine, pending }) => [engine, Number(pending)]));
}

function expiredFor({ running, maxAttempts }: ClaimFilter): string {
  const expired = `engine = ? AND status = 'processing' AND lease_until <= ${NOW}`;
  if (running.length === 0) return expired;
  const allowed = running.includes('last') ? '>' : '<>';
  return `${expired} AND (lease_token IS NULL OR attempts ${allowed} ${maxAttempts - 1})`;
}

function takeoverOf(segment: Candidate, { maxAttempts }: ClaimFilter): Takeover | undefined {
  if (segment.leaseToken === null || segment.attempts >= maxAttempts) return undefined;
  return segment.attempts === maxAttempts - 1 ? 'last' : 'ordinary';
}

/** Walks `queue` from the oldest expiry, and locks the rows that it reads. */
async function lockExpired(db: EntityManager, order: ClaimOptions): Promise<Candidate[]> {
  const rows = await db.query<Candidate[]>(
    `${CANDIDATES} WHERE ${expiredFor(order)} ORDER BY lease_until LIMIT ? FOR UPDATE SKIP LOCKED`,
    [order.engine, order.slots],
  );
  const last = rows.find((row) => takeoverOf(row, order) === 'last');
  return last ? rows.filter((row) => row === last || !takeoverOf(row, order)) : rows;
}

/**
 * Walks `queue` from the head of the line, and locks the rows that it reads. Only the limit stops
 * it: the server skips locked rows, those still being inserted too, without checking a range's end.
 */
async function lockPending(db: EntityManager, engine: string, slots: number): Promise<Candidate[]> {
  if (slots === 0) return [];
  return db.query<Candidate[]>(
    `${CANDIDATES} WHERE engine = ? AND status = 'pending'
     ORDER BY lease_until, place LIMIT ? FOR UPDATE SKIP LOCKED`,
    [engine, slots],
  );
}

/** Takes no lock: a lock on the request would hide it from other claims and block its cancel. */
async function readOpenRequests(db: EntityManager, rows: Candidate[]): Promise<Map<string, Job>> {
  if (rows.length === 0) return new Map();
  const requests = await db.query<(Job & { id: string })[]>(
    `SELECT id, format, source_lang AS sourceLang, target_lang AS targetLang, params
     FROM requests FORCE INDEX (PRIMARY)
     WHERE id IN (?) AND status = 'active' AND deadline_at > ${NOW}`,
    [[...new Set(rows.map(({ requestId }) => requestId))]],
  );
  return new Map(requests.map((request) => [request.id, request]));
}

async function lease(
  db: EntityManager,
  segments: Claimed[],
  token: string,
  { ownerId, leaseMs }: ClaimOptions,
): Promise<void> {
  if (segments.length === 0) return;
  const sql = new SegmentGroup(segments);
  await db.query(
    `UPDATE segments FORCE INDEX (PRIMARY)
     SET status = 'processing', attempts = attempts + 1,
       owner_id = ${sql.bind(ownerId)}, lease_token = ${sql.bind(token)},
       lease_until = ${fromNow(sql.bind(leaseMs))}
     WHERE ${sql.keys()}`,
    sql.parameters,
  );
}

const WORKER_LOST = `status = 'failed', error_code = 'worker_lost',
  error_message = 'The worker vanished during the last attempt at this segment.'`;

async function end(db: EntityManager, rows: Candidate[], outcome: string): Promise<void> {
  if (rows.length === 0) return;
  const sql = new SegmentGroup(rows);
  await db.query(
    `UPDATE segments FORCE INDEX (PRIMARY)
     SET ${outcome}, lease_token = NULL, lease_until = NULL, finished_at = ${NOW}
     WHERE ${sql.keys()}`,
    sql.parameters,
  );
}
