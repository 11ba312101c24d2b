import type { EntityManager } from 'typeorm';
import { NOW } from '../../database/clock.js';
import { Problem } from '../../http/problem.js';
import { monthOf } from '../calendar.js';

/** Some input characters of an account's month. */
export interface Reservation {
  accountId: string;
  admittedAt: Date;
  characters: number;
}

interface Standing {
  monthlyLimit: string | null;
  perMinute: number | null;
  characters: string | null;
  minuteRequests: number | null;
  minuteLeftUs: string | null;
}

/** A minute begins with the first request after the last one ended. */
const MINUTE_END = 'minute_started_at + INTERVAL 1 MINUTE';

/** Refuses what would pass the quota or the rate. Exact only under the lock that `reserve` takes. */
export async function assertAllowed(db: EntityManager, wanted: Reservation): Promise<void> {
  const [standing] = await db.query<[Standing]>(
    `SELECT a.monthly_character_limit AS monthlyLimit, a.requests_per_minute AS perMinute,
       m.characters, m.minute_requests AS minuteRequests,
       TIMESTAMPDIFF(MICROSECOND, ${NOW}, ${MINUTE_END}) AS minuteLeftUs
     FROM accounts a LEFT JOIN account_months m ON m.account_id = a.id AND m.month = ?
     WHERE a.id = ?`,
    [monthOf(wanted.admittedAt), wanted.accountId],
  );
  assertWithinQuota(standing, wanted);
  assertWithinRate(standing);
}

function assertWithinQuota({ monthlyLimit, characters }: Standing, wanted: Reservation): void {
  if (monthlyLimit === null) return;
  const remainingCharacters = Math.max(0, Number(monthlyLimit) - Number(characters));
  if (wanted.characters <= remainingCharacters) return;
  const resetsAt = new Date(monthOf(wanted.admittedAt, 1)).toISOString();
  throw new Problem(
    'quota_exceeded',
    `The request needs ${wanted.characters} characters, but ${remainingCharacters} of the ` +
      `monthly ${monthlyLimit} are left. The month turns at ${resetsAt}.`,
    { remainingCharacters, resetsAt },
  );
}

function assertWithinRate({ perMinute, minuteRequests, minuteLeftUs }: Standing): void {
  const retryAfterSeconds = Math.ceil(Number(minuteLeftUs) / 1e6);
  if (perMinute === null || retryAfterSeconds <= 0 || Number(minuteRequests) < perMinute) return;
  throw new Problem(
    'rate_limited',
    `The account may send ${perMinute} requests a minute. Try again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
  );
}

/** Locks the account's month until commit, so that its admissions on all nodes take turns. */
export async function reserve(db: EntityManager, wanted: Reservation): Promise<void> {
  const key = [wanted.accountId, monthOf(wanted.admittedAt)];
  await db.query(
    `INSERT INTO account_months (account_id, month, characters, minute_started_at, minute_requests)
     VALUES (?, ?, 0, ${NOW}, 0) ON DUPLICATE KEY UPDATE characters = characters`,
    key,
  );
  await assertAllowed(db, wanted);
  await db.query(
    `UPDATE account_months SET characters = characters + ?,
       minute_requests = IF(${MINUTE_END} > ${NOW}, minute_requests + 1, 1),
       minute_started_at = IF(${MINUTE_END} > ${NOW}, minute_started_at, ${NOW})
     WHERE account_id = ? AND month = ?`,
    [wanted.characters, ...key],
  );
}

/** Returns characters that will never be billed. Locks the months in one order, after requests. */
export async function giveBack(db: EntityManager, unused: Reservation[]): Promise<void> {
  const sums = new Map<string, number>();
  for (const { accountId, admittedAt, characters } of unused) {
    const key = `${accountId} ${monthOf(admittedAt)}`;
    if (characters !== 0) sums.set(key, (sums.get(key) ?? 0) + characters);
  }
  for (const key of [...sums.keys()].sort()) {
    await db.query(
      'UPDATE account_months SET characters = characters - ? WHERE account_id = ? AND month = ?',
      [sums.get(key), ...key.split(' ')],
    );
  }
}
