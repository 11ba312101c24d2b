import type { EntityManager } from 'typeorm';
import { fromNow, NOW } from '../../database/clock.js';
import { HAS_LIVE_LEASE } from '../../segments/lease.js';
import { append, type Entry } from '../ledger/append.js';
import { BILL } from '../policy.js';
import { giveBack } from '../quota.js';

const BATCH_REQUESTS = 200;
/** Keeps a transaction near a tenth of a second. A larger request goes alone. */
const BATCH_SEGMENTS = 5000;
const STRAGGLER_RECHECK_MS = 500;

type Sums = Pick<
  Entry,
  'billedSegments' | 'lateSegments' | 'inputCharacters' | 'outputCharacters' | 'amountMicros'
>;
export type Due = Omit<Entry, keyof Sums> & { reservedCharacters: number };

/** Walks `to_settle`, and locks closed requests whose retention is over. */
export async function lockDue(db: EntityManager, only?: string): Promise<Due[]> {
  const rows = await db.query<Due[]>(
    `SELECT id AS requestId, account_id AS accountId, key_id AS keyId, engine, status AS outcome,
       policy, total_segments AS totalSegments, reserved_characters AS reservedCharacters,
       input_micros_per_million AS inputMicrosPerMillion, currency,
       output_micros_per_million AS outputMicrosPerMillion, created_at AS requestedAt
     FROM requests FORCE INDEX (${only ? 'PRIMARY' : 'to_settle'})
     WHERE settle_at <= ${NOW} ${only ? 'AND id = ?' : ''}
     ORDER BY settle_at LIMIT ${BATCH_REQUESTS} FOR UPDATE SKIP LOCKED`,
    only ? [only] : [],
  );
  let segments = 0;
  return rows.filter((row, at) => (segments += row.totalSegments) <= BATCH_SEGMENTS || at === 0);
}

export type Bill = Due & Sums;

/** Sums the locked requests, and puts off those that still have a straggler. */
export async function bill(db: EntityManager, due: Due[]): Promise<Bill[]> {
  if (due.length === 0) return [];
  const sums = await lockAndSum(db, idsOf(due));
  const waiting = due.filter(({ requestId }) => !sums.has(requestId));
  if (waiting.length > 0) await postpone(db, idsOf(waiting), STRAGGLER_RECHECK_MS, null);
  return due.flatMap((request) => {
    const sum = sums.get(request.requestId);
    return sum === undefined ? [] : [{ ...request, ...sum }];
  });
}

/** Turns requests into records, in the transaction that locked and summed them. */
export async function settle(db: EntityManager, entries: Bill[]): Promise<void> {
  if (entries.length === 0) return;
  await remove(db, idsOf(entries));
  await giveBack(
    db,
    entries.map(({ accountId, requestedAt, reservedCharacters, inputCharacters }) => ({
      accountId,
      admittedAt: requestedAt,
      characters: reservedCharacters - inputCharacters,
    })),
  );
  await append(db, entries);
}

export async function postpone(
  db: EntityManager,
  ids: string[],
  delayMs: number,
  error: string | null,
): Promise<void> {
  await db.query(
    `UPDATE requests FORCE INDEX (PRIMARY) SET settle_at = ${fromNow('?')}, settle_error = ?
     WHERE id IN (?)`,
    [delayMs, error, ids],
  );
}

/**
 * Walks the primary key, and locks every segment. Without the locks, a write-back under an expired
 * lease could land between the sum and the delete, and vanish unbilled. Leaves out the requests
 * that still have a live lease.
 */
async function lockAndSum(db: EntityManager, ids: string[]): Promise<Map<string, Sums>> {
  const rows = await db.query<Record<string, string>[]>(
    `SELECT r.id, ${BILL}
     FROM ${tableOf(ids)} STRAIGHT_JOIN requests r FORCE INDEX (PRIMARY) ON r.id = ids.id
       LEFT JOIN segments s FORCE INDEX (PRIMARY) ON s.request_id = r.id
     GROUP BY r.id
     HAVING COUNT(IF(${HAS_LIVE_LEASE}, 1, NULL)) = 0
     FOR UPDATE`,
    ids,
  );
  return new Map(
    rows.map((row) => [
      String(row.id),
      {
        billedSegments: Number(row.billed_segments),
        lateSegments: Number(row.late_segments),
        inputCharacters: Number(row.input_characters),
        outputCharacters: Number(row.output_characters),
        amountMicros: String(row.amount_micros),
      },
    ]),
  );
}

/** The users' text goes. Only their idempotency keys stay, to refuse a resend for a day. */
async function remove(db: EntityManager, ids: string[]): Promise<void> {
  await db.query(
    `DELETE s FROM ${tableOf(ids)}
     STRAIGHT_JOIN segments s FORCE INDEX (PRIMARY) ON s.request_id = ids.id`,
    ids,
  );
  await db.query(
    `DELETE r FROM ${tableOf(ids)} STRAIGHT_JOIN requests r FORCE INDEX (PRIMARY) ON r.id = ids.id`,
    ids,
  );
  await db.query(
    `UPDATE idempotency_keys FORCE INDEX (by_request) SET forget_at = ${NOW} + INTERVAL 25 HOUR
     WHERE request_id IN (?)`,
    [ids],
  );
}

/**
 * To drive a join. Given `IN (…)`, the optimiser may scan even a forced index from end to end, if
 * that index covers the statement, and would then wait for other requests' rows.
 */
function tableOf(ids: string[]): string {
  const rows = ids.map(() => 'SELECT CONVERT(? USING ascii) COLLATE ascii_bin AS id');
  return `(${rows.join(' UNION ALL ')}) ids`;
}

export function idsOf(requests: { requestId: string }[]): string[] {
  return requests.map(({ requestId }) => requestId);
}
