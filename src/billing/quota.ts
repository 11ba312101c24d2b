import type { EntityManager } from 'typeorm';
import { NOW } from '../database/clock.js';
import { DomainError } from '../platform/errors.js';
import { monthOf } from './calendar.js';

/** Some input characters of an account's month. */
export interface Reservation {
  accountId: string;
  admittedAt: Date;
  characters: number;
}

/** A reservation that seemed to fit, when looked at without a lock. */
export interface Quote extends Reservation {
  /** Whether the account has a quota or a rate at all. */
  limited: boolean;
}

interface Standing {
  now: Date;
  monthlyLimit: string | null;
  perMinute: number | null;
  characters: string | null;
  minuteRequests: number | null;
  minuteLeftUs: string | null;
}

/** A minute begins with the first request after the last one ended. */
const MINUTE_END = 'minute_started_at + INTERVAL 1 MINUTE';
const THIS_MONTH = `CAST(DATE_FORMAT(${NOW}, '%Y-%m-01') AS DATE)`;

/** Refuses, without a lock, what would pass the quota or the rate. It also dates the admission. */
export async function checkQuota(
  db: EntityManager,
  accountId: string,
  characters: number,
): Promise<Quote> {
  const standing = await readStanding(db, accountId, null);
  const limited = standing.monthlyLimit !== null || standing.perMinute !== null;
  const wanted = { accountId, admittedAt: standing.now, characters, limited };
  assertWithinQuota(standing, Number(standing.characters), wanted);
  assertWithinRate(standing, Number(standing.minuteRequests));
  return wanted;
}

/**
 * Locks the account's month until commit, so that its admissions on all nodes take turns. A refusal
 * leaves the counters too high, for the transaction's rollback to undo.
 */
export async function reserveQuota(db: EntityManager, wanted: Quote): Promise<void> {
  const month = monthOf(wanted.admittedAt);
  await db.query(
    `INSERT INTO account_months (account_id, month, characters, minute_started_at, minute_requests)
     VALUES (?, ?, ?, ${NOW}, 1) ON DUPLICATE KEY UPDATE characters = characters + ?,
       minute_requests = IF(${MINUTE_END} > ${NOW}, minute_requests + 1, 1),
       minute_started_at = IF(${MINUTE_END} > ${NOW}, minute_started_at, ${NOW})`,
    [wanted.accountId, month, wanted.characters, wanted.characters],
  );
  if (!wanted.limited) return;
  const standing = await readStanding(db, wanted.accountId, month);
  assertWithinQuota(standing, Number(standing.characters) - wanted.characters, wanted);
  assertWithinRate(standing, Number(standing.minuteRequests) - 1);
}

async function readStanding(
  db: EntityManager,
  accountId: string,
  month: string | null,
): Promise<Standing> {
  const [standing] = await db.query<[Standing]>(
    `SELECT ${NOW} AS now, a.monthly_character_limit AS monthlyLimit,
       a.requests_per_minute AS perMinute, m.characters, m.minute_requests AS minuteRequests,
       TIMESTAMPDIFF(MICROSECOND, ${NOW}, ${MINUTE_END}) AS minuteLeftUs
     FROM accounts a LEFT JOIN account_months m
       ON m.account_id = a.id AND m.month = ${month === null ? THIS_MONTH : '?'}
     WHERE a.id = ?`,
    month === null ? [accountId] : [month, accountId],
  );
  return standing;
}

function assertWithinQuota({ monthlyLimit }: Standing, used: number, wanted: Reservation): void {
  if (monthlyLimit === null) return;
  const remainingCharacters = Math.max(0, Number(monthlyLimit) - used);
  if (wanted.characters <= remainingCharacters) return;
  const resetsAt = new Date(monthOf(wanted.admittedAt, 1)).toISOString();
  throw new DomainError(
    'quota_exceeded',
    `The request needs ${wanted.characters} characters, but ${remainingCharacters} of the ` +
      `monthly ${monthlyLimit} are left. The month turns at ${resetsAt}.`,
    { remainingCharacters, resetsAt },
  );
}

function assertWithinRate({ perMinute, minuteLeftUs }: Standing, sent: number): void {
  const retryAfterSeconds = Math.ceil(Number(minuteLeftUs) / 1e6);
  if (perMinute === null || retryAfterSeconds <= 0 || sent < perMinute) return;
  throw new DomainError(
    'rate_limited',
    `The account may send ${perMinute} requests a minute. Try again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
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
