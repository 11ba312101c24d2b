import type { Reservation } from '../accounts/account-month.entity.js';
import {
  AccountMonthRepository,
  type QuotaStatus,
  type Release,
} from '../accounts/account-month.repository.js';
import type { Connection } from '../database/connection.js';
import { DomainError } from '../platform/errors.js';
import { monthOf } from './calendar.js';
import { recordQuotaEvent } from './quota-reached.js';

/** A reservation that seemed to fit, when looked at without a lock. */
export interface CheckedReservation extends Reservation {
  /** Whether the account has a quota or a rate at all. */
  limited: boolean;
  isSent: boolean;
  status: QuotaStatus;
}

export class QuotaExceededError extends DomainError {
  constructor(
    readonly quota: QuotaStatus,
    message: string,
    details: DomainError['details'],
  ) {
    super('quota_exceeded', message, details);
  }
}

/** Refuses, without a lock, what would pass the quota or the rate. It also dates the admission. */
export async function checkQuota(
  db: Connection,
  accountId: string,
  characters: number,
  /** False for a continuation, which its caller did not send. */
  isSent: boolean = true,
): Promise<CheckedReservation> {
  const status = await new AccountMonthRepository(db).status(accountId, null);
  assertWithinQuota(status, characters);
  if (isSent) assertWithinRate(status, Number(status.minuteRequests));
  const limited = status.monthlyLimit !== null || status.perMinute !== null;
  return { accountId, admittedAt: status.now, characters, limited, isSent, status };
}

/** For a request whose size is not known yet. Refuses an account that is over its rate. */
export async function readQuota(db: Connection, accountId: string): Promise<QuotaStatus> {
  const status = await new AccountMonthRepository(db).status(accountId, null);
  assertWithinRate(status, Number(status.minuteRequests));
  return status;
}

/**
 * Locks the account's month until commit, so that its admissions on all nodes take turns. A refusal
 * leaves the counters too high, for the transaction's rollback to undo.
 */
export async function reserveQuota(
  db: Connection,
  wanted: CheckedReservation,
  bytes: number,
): Promise<void> {
  const month = monthOf(wanted.admittedAt);
  const months = new AccountMonthRepository(db);
  const [, status] = await db.together(
    months.addRequest(wanted.accountId, month, wanted.characters, bytes, Number(wanted.isSent)),
    wanted.limited ? months.status(wanted.accountId, month) : undefined,
  );
  if (status === undefined) return;
  const before = String(Number(status.characters) - wanted.characters);
  assertWithinQuota({ ...status, now: wanted.admittedAt, characters: before }, wanted.characters);
  if (wanted.isSent) assertWithinRate(status, Number(status.minuteRequests) - 1);
  if (!status.hasWebhook || wanted.characters === 0) return;
  const [left, dated] = [remainingCharacters(status), { ...status, now: wanted.admittedAt }];
  if (left > 0 && 5 * left <= Number(status.monthlyLimit))
    await recordQuotaEvent(db, 'quota.low', wanted.accountId, dated);
  if (left === 0) await recordQuotaEvent(db, 'quota.reached', wanted.accountId, dated);
}

/**
 * Returns characters and money that will never be billed, and bytes that are deleted, and counts work that was
 * never delivered. Locks the months in one order, after requests.
 */
export async function releaseQuota(
  db: Connection,
  unused: (Reservation & Partial<Release> & { limitKeyId?: string | null })[],
): Promise<void> {
  const sums = new Map<string, Release>();
  const ofKeys = new Map<string, bigint>();
  for (const one of unused) {
    const { accountId, limitKeyId, characters, bytes = 0, overhead = 0, micros = 0n } = one;
    if (characters === 0 && bytes === 0 && overhead === 0 && micros === 0n) continue;
    const month = monthOf(one.admittedAt);
    const key = `${accountId} ${month}`;
    const sum = sums.get(key) ?? { characters: 0, bytes: 0, overhead: 0, micros: 0n };
    sum.characters += characters;
    sum.bytes += bytes;
    sum.overhead += overhead;
    sum.micros += micros;
    sums.set(key, sum);
    const ofKey = `${limitKeyId} ${month}`;
    if (limitKeyId && micros !== 0n) ofKeys.set(ofKey, (ofKeys.get(ofKey) ?? 0n) + micros);
  }
  const months = new AccountMonthRepository(db);
  for (const key of [...sums.keys()].sort()) {
    const [accountId = '', month = ''] = key.split(' ');
    await months.release(accountId, month, sums.get(key) as Release);
  }
  for (const [key, micros] of ofKeys) {
    const [keyId = '', month = ''] = key.split(' ');
    await months.releaseOfKey(keyId, month, micros);
  }
}

export function remainingCharacters({ monthlyLimit, characters }: QuotaStatus): number {
  return monthlyLimit === null ? Infinity : Math.max(0, Number(monthlyLimit) - Number(characters));
}

export function assertWithinQuota(
  status: QuotaStatus,
  characters: number,
  qualifier: '' | 'at least ' = '',
): void {
  const remaining = remainingCharacters(status);
  if (characters <= remaining) return;
  const resetsAt = new Date(monthOf(status.now, 1)).toISOString();
  throw new QuotaExceededError(
    status,
    `The request needs ${qualifier}${characters} characters, but ${remaining} of the ` +
      `monthly ${status.monthlyLimit} are left. The month turns at ${resetsAt}.`,
    { remainingCharacters: remaining, resetsAt },
  );
}

function assertWithinRate({ perMinute, minuteLeftUs }: QuotaStatus, sent: number): void {
  const retryAfterSeconds = Math.ceil(Number(minuteLeftUs) / 1e6);
  if (perMinute === null || retryAfterSeconds <= 0 || sent < perMinute) return;
  throw new DomainError(
    'rate_limited',
    `The account may send ${perMinute} requests a minute. Try again in ${retryAfterSeconds} s.`,
    { retryAfterSeconds },
  );
}
