// Limits in money. A request under one has `reservedMicros`, which is counted against its account
// and key, and is the most that it can be billed. Settlement gives back what was not needed.
//
// - `reserved`: its price is known, and admission reserves all of it (`reserve.ts`).
// - `metered`: its price depends on output or tokens, so each write-back reserves what its results
//   cost, as far as the limits allow (`charge.ts`). The rest is waived. Workers keep that small by
//   starting only the calls that seem to fit (`workers/call-budget.ts`).
import type { Connection } from '../../database/connection.js';
import { NOW, THIS_MONTH } from '../../database/sql.js';
import { monthOf } from '../calendar.js';
import type { Priced } from '../prices/price.entity.js';

export type LimitMode = 'reserved' | 'metered';

export function limitModeOf(price: Priced): LimitMode {
  const { outputMicrosPerMillion, inputMicrosPerMillionTokens, outputMicrosPerMillionTokens } =
    price;
  const rates = [outputMicrosPerMillion, inputMicrosPerMillionTokens, outputMicrosPerMillionTokens];
  return rates.some((rate) => Number(rate) > 0) ? 'metered' : 'reserved';
}

/** Whose limits a request counts against, and in which month. */
export interface Payer {
  accountId: string;
  limitKeyId: string | null;
  admittedAt: Date;
}

export interface Limit {
  kind: 'account' | 'key' | 'balance';
  /** Of a balance, the last top-up. */
  size: bigint;
  /** Negative once a limit was lowered, or a charge was added. */
  left: bigint;
  /** Tells it from a limit that was raised, or a balance that was topped up. */
  version: string;
}

export interface Funds extends Payer {
  limits: Limit[];
  /** By the account in the month, with what is reserved. */
  spent: bigint;
  waived: bigint;
  hasWebhook: boolean;
}

type Row = Record<
  'limit' | 'spent' | 'waived' | 'keyLimit' | 'keySpent' | 'balance' | 'topUp' | 'hasWebhook',
  string | null
> & { now: Date };

/** Without `admittedAt`, those of the current month. */
export async function readFunds(
  db: Connection,
  payer: Omit<Payer, 'admittedAt'> & Partial<Payer>,
): Promise<Funds> {
  const { accountId, limitKeyId } = payer;
  const inMonth = payer.admittedAt ? ':month' : THIS_MONTH;
  const [row] = await db.query<[Row]>(
    `SELECT a.monthly_amount_limit_micros AS \`limit\`, m.amount_micros AS spent,
       m.waived_micros AS waived, k.monthly_amount_limit_micros AS keyLimit, km.amount_micros AS keySpent,
       IF(a.prepaid, (SELECT -COALESCE(SUM(amount_micros + adjusted_micros), 0) FROM account_months
         WHERE account_id = :accountId), NULL) AS balance,
       IF(a.prepaid, (SELECT CONCAT(-amount_micros, ' ', id) FROM adjustments
         WHERE account_id = :accountId AND amount_micros < 0 ORDER BY created_at DESC LIMIT 1), NULL) AS topUp,
       a.webhook_url IS NOT NULL AS hasWebhook, ${NOW} AS now
     FROM accounts a LEFT JOIN account_months m ON m.account_id = a.id AND m.month = ${inMonth}
       LEFT JOIN api_keys k ON k.id = :limitKeyId
       LEFT JOIN key_months km ON km.key_id = k.id AND km.month = ${inMonth}
     WHERE a.id = :accountId`,
    { accountId, limitKeyId, month: payer.admittedAt && monthOf(payer.admittedAt) },
  );
  const { admittedAt = row.now } = payer;
  const month = monthOf(admittedAt);
  const monthly = (kind: Limit['kind'], size: string, spent: string | null): Limit => ({
    kind,
    size: BigInt(size),
    left: BigInt(size) - BigInt(spent ?? 0),
    version: `${month} ${size} ${kind === 'key' ? limitKeyId : ''}`,
  });
  const limits: Limit[] = [];
  if (row.limit !== null) limits.push(monthly('account', row.limit, row.spent));
  if (row.keyLimit !== null) limits.push(monthly('key', row.keyLimit, row.keySpent));
  if (row.balance !== null) {
    const version = String(row.topUp ?? 0);
    const size = BigInt(version.split(' ')[0] as string);
    limits.push({ kind: 'balance', size, left: BigInt(row.balance), version });
  }
  const [spent, waived] = [BigInt(row.spent ?? 0), BigInt(row.waived ?? 0)];
  return {
    accountId,
    limitKeyId,
    admittedAt,
    limits,
    spent,
    waived,
    hasWebhook: Number(row.hasWebhook) === 1,
  };
}

/**
 * Makes an account's spenders on all nodes take turns until commit. A balance spans months, so it
 * locks the next month too: where two months meet, the requests of both then share a row.
 */
export async function lockFunds(db: Connection, payer: Payer): Promise<Funds> {
  const { accountId, admittedAt } = payer;
  const lock = db.defer(
    `INSERT INTO account_months (account_id, month, characters, minute_started_at, minute_requests)
     VALUES (:accountId, :month, 0, '2000-01-01', 0), (:accountId, :next, 0, '2000-01-01', 0)
     ON DUPLICATE KEY UPDATE characters = characters`,
    { accountId, month: monthOf(admittedAt), next: monthOf(admittedAt, 1) },
  );
  const [, funds] = await db.together(lock, readFunds(db, payer));
  return funds;
}

/** Counts `micros` against locked funds, which it changes too. */
export async function spend(
  db: Connection,
  funds: Funds,
  micros: bigint,
  waived: bigint = 0n,
): Promise<void> {
  const { accountId, limitKeyId, admittedAt } = funds;
  const values = {
    accountId,
    limitKeyId,
    month: monthOf(admittedAt),
    micros: String(micros),
    waived: String(waived),
  };
  await db.defer(
    `UPDATE account_months SET amount_micros = amount_micros + CAST(:micros AS SIGNED),
       waived_micros = waived_micros + CAST(:waived AS SIGNED)
     WHERE account_id = :accountId AND month = :month`,
    values,
  );
  if (limitKeyId !== null) {
    await db.defer(
      `INSERT INTO key_months (key_id, month, amount_micros) VALUES (:limitKeyId, :month, :micros)
       ON DUPLICATE KEY UPDATE amount_micros = amount_micros + CAST(:micros AS SIGNED)`,
      values,
    );
  }
  for (const limit of funds.limits) limit.left -= micros;
}

/** The limit with the least left. */
export function tightestOf(limits: Limit[]): Limit | undefined {
  return limits.toSorted((a, b) => Number(a.left - b.left))[0];
}

/** The least of some amounts, but not below 0. */
export function leastOf(first: bigint, ...others: (bigint | undefined)[]): bigint {
  const least = others.reduce<bigint>((a, b) => (b !== undefined && b < a ? b : a), first);
  return least < 0n ? 0n : least;
}
