import type { Connection } from '../../database/connection.js';
import { LETTERS_A_TOKEN } from '../../engines/tokens.js';
import { Amount } from '../../platform/amount.js';
import { DomainError } from '../../platform/errors.js';
import { sumSegments } from '../../segments/sums.js';
import { monthOf } from '../calendar.js';
import type { Priced } from '../prices/price.entity.js';
import { releaseQuota } from '../quota.js';
import { readMetered } from './charge.js';
import { recordIfLow } from './events.js';
import { type Funds, leastOf, type Limit, spend, tightestOf } from './funds.js';

/** What an account may have had waived in a month beyond as much as it has paid. */
const SPARE_WAIVER_MICROS = 100_000n;

/** What a request asks of its limits at admission. */
export interface Wanted {
  /** Reserved at once. */
  micros: bigint;
  /** Must be left, or it is refused. Above `micros` if its price is not known yet. */
  needed: bigint;
  currency: string;
}

export class AmountExceededError extends DomainError {
  constructor(
    readonly funds: Funds,
    readonly limit: Limit,
    { micros, needed, currency }: Wanted,
  ) {
    const show = (amount: bigint): string => `${String(new Amount(String(amount)))} ${currency}`;
    const left = leastOf(limit.left);
    const resetsAt = new Date(monthOf(funds.admittedAt, 1)).toISOString();
    const cause =
      limit.kind === 'balance'
        ? `the account's balance is ${show(limit.left)}. Top it up.`
        : `${show(left)} of the ${limit.kind}'s monthly ${show(limit.size)} are left. The month turns at ${resetsAt}.`;
    super(
      'quota_exceeded',
      `The request needs ${needed > micros ? 'about ' : ''}${show(needed)}, but ${cause}`,
      { remainingMicros: String(left), ...(limit.kind !== 'balance' && { resetsAt }) },
    );
  }
}

export function assertAffordable(funds: Funds, wanted: Wanted): void {
  const limit = tightestOf(funds.limits);
  if (limit && wanted.needed > leastOf(limit.left))
    throw new AmountExceededError(funds, limit, wanted);
}

/** `funds` come from `lockFunds`. */
export async function reserveAmount(db: Connection, funds: Funds, wanted: Wanted): Promise<void> {
  assertAffordable(funds, wanted);
  await spend(db, funds, wanted.micros);
  if (wanted.micros > 0n) await recordIfLow(db, funds);
}

/**
 * A customer must not live on waivers. It can cause them with a limit of its own, on a request or a
 * key, and also by reserving its account's funds for a while with another request.
 */
export function assertFewWaivers(funds: Funds, hasOwnLimit: boolean): void {
  const { spent, waived, limits, admittedAt } = funds;
  const room = hasOwnLimit ? 0n : leastOf(tightestOf(limits)?.left ?? 0n);
  if (waived <= spent + room + SPARE_WAIVER_MICROS) return;
  const resetsAt = new Date(monthOf(admittedAt, 1)).toISOString();
  const cure = hasOwnLimit
    ? 'Send the request without maxAmountMicros, and with a key that has no limit.'
    : 'Top it up, or have its limit raised.';
  throw new DomainError(
    'quota_exceeded',
    `This month, more has been waived for the account than it has paid. ${cure} The month turns at ${resetsAt}.`,
    { resetsAt },
  );
}

/** About how many characters the account's limits buy in a month. They bound its overhead. */
export function fundedCharacters({ limits, spent }: Funds, price: Priced): number | null {
  const perMillion =
    Number(price.inputMicrosPerMillion) +
    Number(price.outputMicrosPerMillion) +
    (Number(price.inputMicrosPerMillionTokens) + Number(price.outputMicrosPerMillionTokens)) /
      LETTERS_A_TOKEN;
  const limit = tightestOf(limits.filter(({ kind }) => kind !== 'key'));
  if (limit === undefined || perMillion === 0) return null;
  const characters = (1e6 * Number(leastOf(limit.left + spent))) / perMillion;
  return Math.min(Math.floor(characters), Number.MAX_SAFE_INTEGER);
}

/**
 * For a closed and locked request whose price was reserved. Lowers its reservation to what may yet
 * be billed, and returns the difference, for `releaseQuota`.
 */
export async function lowerReservation(db: Connection, id: string): Promise<bigint> {
  const { unused } = await sumSegments(
    db,
    `GREATEST(MAX(r.reserved_micros) - SUM(IF(s.status IN ('failed', 'dropped'), 0,
       CAST(s.input_characters AS DECIMAL(38)) * r.input_micros_per_million
       + CAST(COALESCE(s.reused_characters, 0) AS DECIMAL(38)) * r.reused_micros_per_million)) DIV 1000000, 0) AS unused`,
    id,
  );
  await db.defer(
    'UPDATE requests SET reserved_micros = reserved_micros - CAST(:unused AS SIGNED) WHERE id = :id',
    { id, unused: unused ?? 0 },
  );
  return BigInt(unused ?? 0);
}

/** Gives back all that these requests have reserved, in a transaction. They will never be billed. */
export async function cancelReservations(db: Connection, ids: string[]): Promise<void> {
  const requests = await readMetered(db, ids, { lock: true });
  await db.defer(
    'UPDATE requests FORCE INDEX (PRIMARY) SET reserved_micros = 0 WHERE id IN (:ids)',
    { ids },
  );
  await releaseQuota(
    db,
    requests.map((one) => ({ ...one, characters: 0, micros: BigInt(one.reservedMicros) })),
  );
}
