import { AdminUsageQuery, type Totals } from '../../billing/usage/usage.dto.js';
import { UsageService } from '../../billing/usage/usage.service.js';
import { checkFields } from '../../platform/http/fields.js';
import { type Columns, inUnits, joinTables, table } from '../output.js';
import { type Options, scopeOf } from './arguments.js';
import { openPrices } from './prices.js';
import type { Session } from './session.js';

export async function showUsage(session: Session, options: Options): Promise<void> {
  const query = checkFields(AdminUsageQuery, scopeOf(options));
  // Refuses a CURRENCY that is not the database's.
  await openPrices(session);
  const report = await new UsageService(session.database, session.settings).report(query);
  const totals: Columns<Totals> = {
    REQUESTS: 'requests',
    INPUT: 'inputCharacters',
    OUTPUT: 'outputCharacters',
    [report.currency]: (row) => inUnits(row.amountMicros),
    ...(report.reusedCharacters > 0 && { REUSED: 'reusedCharacters' }),
    ...(report.inputTokens + report.outputTokens > 0 && {
      'INPUT TOKENS': 'inputTokens',
      'OUTPUT TOKENS': 'outputTokens',
    }),
  };
  const tables = [
    table([report], { FROM: 'from', BEFORE: 'to', FINAL: 'final', ...totals }),
    query.accountId === undefined
      ? table(report.accounts, { ACCOUNT: 'accountId', ...totals })
      : table(report.keys, { KEY: 'keyId', ...totals }),
    table(report.engines, { ENGINE: 'engine', ...totals }),
    table(report.days, { DAY: 'date', ...totals }),
    table(report.tags, { ...totals, TAG: 'tag' }),
  ];
  session.answer(report, joinTables(tables));
}
