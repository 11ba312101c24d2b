import { pipeline } from 'node:stream/promises';
import {
  AdminRecordsQuery,
  LedgerService,
  type ShownRecord,
} from '../../billing/ledger/ledger.service.js';
import { recordColumns } from '../../billing/ledger/record-columns.js';
import { writeCsv } from '../../platform/http/csv.js';
import { checkFields } from '../../platform/http/fields.js';
import { type Options, scopeOf } from './arguments.js';
import type { Session } from './session.js';

export async function exportRecords({ database, json }: Session, options: Options): Promise<void> {
  const query = checkFields(AdminRecordsQuery, { ...scopeOf(options), after: options.after });
  const records = await new LedgerService(database).all(query, 'admin');
  if (json) await pipeline(asOnePage(records), process.stdout);
  else await writeCsv(records, recordColumns('admin'), process.stdout);
}

async function* asOnePage(records: AsyncIterable<ShownRecord>): AsyncIterable<string> {
  let last: ShownRecord | undefined;
  yield '{"data":[';
  for await (const record of records) {
    yield `${last ? ',' : ''}\n${JSON.stringify(record)}`;
    last = record;
  }
  yield `\n],"nextCursor":${JSON.stringify(last ? String(last.sequence) : null)}}\n`;
}
