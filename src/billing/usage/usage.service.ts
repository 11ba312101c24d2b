import { Injectable } from '@nestjs/common';
import type { Connection } from '../../database/connection.js';
import { Database, OPERATION_LIMIT_MS } from '../../database/database.js';
import { Settings } from '../../platform/settings/settings.js';
import { monthOf } from '../calendar.js';
import { assertInOrder } from '../period.js';
import { billColumns } from '../policy.js';
import { currencyOf } from '../prices/prices.service.js';
import type { AdminUsageQuery, Totals, UsageReport } from './usage.dto.js';

/** An admission that read the clock just before the period ended may not have committed yet. */
const LAST_ADMISSION_MS = 2 * OPERATION_LIMIT_MS;

type Dimension = 'date' | 'engine' | 'keyId' | 'accountId';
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
      const lines = await readLines(db, from, to, account?.id);
      const over = now.getTime() >= Date.parse(to) + LAST_ADMISSION_MS;
      return {
        from,
        to,
        ...totalOf(lines),
        currency: await currencyOf(db, this.settings),
        monthlyCharacterLimit: account?.monthlyCharacterLimit ?? null,
        final: over && lines.every(({ settled }) => settled === 'yes'),
        days: totalsBy('date', lines),
        engines: totalsBy('engine', lines),
        keys: totalsBy('keyId', lines),
        accounts: totalsBy('accountId', lines),
      };
    });
  }
}

/** One statement sees one snapshot, so a request that is being settled counts exactly once. */
function readLines(db: Connection, from: string, to: string, id?: string): Promise<Line[]> {
  const account = id === undefined ? '' : 'AND account_id = :id';
  return db.query<Line[]>(
    `SELECT 'yes' AS settled, account_id AS accountId, day AS date, engine, key_id AS keyId,
       requests, input_characters AS inputCharacters, output_characters AS outputCharacters,
       input_tokens AS inputTokens, output_tokens AS outputTokens, amount_micros AS amountMicros
     FROM usage_days WHERE day >= :from AND day < :to ${account}
     UNION ALL
     SELECT 'no', account_id, day, engine, key_id,
       COUNT(*), SUM(input_characters), SUM(output_characters),
       SUM(input_tokens), SUM(output_tokens), SUM(amount_micros)
     FROM (
       SELECT r.account_id, DATE(r.created_at) AS day, r.engine, r.key_id, ${billColumns('r', 's')}
       FROM requests r LEFT JOIN segments s FORCE INDEX (PRIMARY) ON s.request_id = r.id
       WHERE r.created_at >= :from AND r.created_at < :to ${account}
       GROUP BY r.id
     ) unsettled GROUP BY account_id, day, engine, key_id`,
    { from, to, id },
  );
}

function totalOf(lines: Line[]): Totals {
  const sum = (field: keyof Totals): bigint =>
    lines.reduce((total, line) => total + BigInt(line[field]), 0n);
  return {
    inputCharacters: Number(sum('inputCharacters')),
    outputCharacters: Number(sum('outputCharacters')),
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
