import { Injectable } from '@nestjs/common';
import type { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import {
  USAGE_DAYS,
  USAGE_TAGS,
  type TotalsTable,
} from '../../database/repositories/usage-day.repository.js';
import { Settings } from '../../platform/settings/settings.js';
import { monthOf } from '../calendar.js';
import { assertInOrder, hasEnded } from '../period.js';
import { billColumns } from '../policy.js';
import { currencyOf } from '../prices/prices.service.js';
import type { AdminUsageQuery, QuotaReport, Totals, UsageReport } from './usage.dto.js';
import { MAX_LISTED_TAGS } from './usage.dto.js';

type Dimension = 'date' | 'engine' | 'keyId' | 'accountId' | 'tag';
type Line = Record<Dimension | keyof Totals | 'settled', string>;

@Injectable()
export class UsageService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** By default this month. Without `from`, the month that `to` ends; without `to`, up to now. */
  report(query: AdminUsageQuery): Promise<UsageReport> {
    return this.database.run(async (db) => {
      const account = query.accountId ? await db.accounts.get(query.accountId) : undefined;
      const now = await db.now();
      const from = query.from ?? monthOf(query.to ? new Date(Date.parse(query.to) - 1) : now);
      const to = query.to ?? monthOf(new Date(Math.max(Date.parse(from), now.getTime())), 1);
      assertInOrder({ from, to });
      const scope = { from, to, accountId: account?.id };
      const [lines, tags] = [await readLines(db, scope), await readTags(db, scope)];
      return {
        from,
        to,
        ...totalOf(lines),
        currency: await currencyOf(db, this.settings),
        monthlyCharacterLimit: account?.monthlyCharacterLimit ?? null,
        final: hasEnded(to, now) && lines.every(({ settled }) => settled === 'yes'),
        days: totalsBy('date', lines),
        engines: totalsBy('engine', lines),
        keys: totalsBy('keyId', lines),
        accounts: totalsBy('accountId', lines),
        tags: totalsBy('tag', tags.slice(0, MAX_LISTED_TAGS)),
        moreTags: tags.length > MAX_LISTED_TAGS,
      };
    });
  }

  quota(accountId: string): Promise<QuotaReport> {
    return this.database.run(async (db) => {
      const { monthlyCharacterLimit: limit } = await db.accounts.get(accountId);
      const now = await db.now();
      const [from, to] = [monthOf(now), monthOf(now, 1)];
      const { used, taken } = await readCharacters(db, { from, to, accountId });
      return {
        month: from.slice(0, 7),
        monthlyCharacterLimit: limit,
        usedCharacters: used,
        reservedCharacters: taken - used,
        remainingCharacters: limit === null ? null : Math.max(0, limit - taken),
        resetsAt: new Date(to),
      };
    });
  }
}

interface Scope {
  from: string;
  to: string;
  accountId: string | undefined;
}

const COLUMNS =
  'input_characters, output_characters, reused_characters, input_tokens, output_tokens, amount_micros';
/** SQL: the fields of `Totals`. Each row counts for so many `requests`. */
export function sumsAsTotals(requests: string): string {
  return `SUM(${requests}) AS requests, SUM(input_characters) AS inputCharacters,
    SUM(output_characters) AS outputCharacters, SUM(reused_characters) AS reusedCharacters,
    SUM(input_tokens) AS inputTokens, SUM(output_tokens) AS outputTokens,
    SUM(amount_micros) AS amountMicros`;
}

/** One statement sees one snapshot, so a request that is being settled counts exactly once. */
function settledAndNot({ name, keys, covers }: TotalsTable, { accountId }: Scope): string {
  const account = accountId === undefined ? '' : 'AND account_id = :accountId';
  return `(
    SELECT 'yes' AS settled, account_id, day, ${Object.keys(keys).join()}, requests, ${COLUMNS}
    FROM ${name} WHERE day >= :from AND day < :to ${account}
    UNION ALL
    SELECT 'no', account_id, day, ${Object.values(keys).join()}, 1, ${COLUMNS} FROM (
      SELECT r.account_id, DATE(r.created_at) AS day, r.engine, r.key_id, r.tag, ${billColumns('r', 's')}
      FROM requests r LEFT JOIN segments s FORCE INDEX (PRIMARY) ON s.request_id = r.id
      WHERE r.created_at >= :from AND r.created_at < :to ${account} AND ${covers}
      GROUP BY r.id
    ) unsettled) totals`;
}

function readLines(db: Connection, scope: Scope): Promise<Line[]> {
  return db.query<Line[]>(
    `SELECT settled, account_id AS accountId, day AS date, engine, key_id AS keyId, ${sumsAsTotals('requests')}
     FROM ${settledAndNot(USAGE_DAYS, scope)} GROUP BY settled, account_id, day, engine, key_id`,
    scope,
  );
}

/** What a month has billed, and that plus what is reserved, from one snapshot. */
async function readCharacters(
  db: Connection,
  scope: Scope,
): Promise<Record<'used' | 'taken', number>> {
  const [{ used, taken }] = await db.query<[Record<'used' | 'taken', string | null>]>(
    `SELECT SUM(input_characters) AS used,
       (SELECT characters FROM account_months WHERE account_id = :accountId AND month = :from) AS taken
     FROM ${settledAndNot(USAGE_DAYS, scope)}`,
    scope,
  );
  return { used: Number(used), taken: Number(taken) };
}

async function readTags(db: Connection, scope: Scope): Promise<Line[]> {
  const lines = await db.query<Line[]>(
    `SELECT tag, ${sumsAsTotals('requests')} FROM ${settledAndNot(USAGE_TAGS, scope)}
     GROUP BY tag ORDER BY amountMicros DESC, inputCharacters DESC, tag LIMIT ${MAX_LISTED_TAGS + 1}`,
    scope,
  );
  // A tag arrives as bytes.
  return lines.map((line) => ({ ...line, tag: String(line.tag) }));
}

export function totalOf(lines: Record<keyof Totals, string>[]): Totals {
  const sum = (field: keyof Totals): bigint =>
    lines.reduce((total, line) => total + BigInt(line[field]), 0n);
  return {
    inputCharacters: Number(sum('inputCharacters')),
    outputCharacters: Number(sum('outputCharacters')),
    reusedCharacters: Number(sum('reusedCharacters')),
    inputTokens: Number(sum('inputTokens')),
    outputTokens: Number(sum('outputTokens')),
    requests: Number(sum('requests')),
    amountMicros: String(sum('amountMicros')),
  };
}

function totalsBy<D extends Dimension>(
  dimension: D,
  lines: Line[],
): (Record<D, string> & Totals)[] {
  const groups = new Map<string, Line[]>();
  for (const line of lines) {
    const group = groups.get(line[dimension]);
    if (group === undefined) groups.set(line[dimension], [line]);
    else group.push(line);
  }
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([value, group]) => ({
      ...({ [dimension]: value } as Record<D, string>),
      ...totalOf(group),
    }));
}
