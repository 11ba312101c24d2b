import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import type { Reader, ShownRecord } from './ledger.service.js';

/** New columns go last, since readers may go by position. */
const COLUMNS: (keyof ShownRecord)[] = [
  'requestId',
  'accountId',
  'keyId',
  'engine',
  'outcome',
  'policy',
  'totalSegments',
  'billedSegments',
  'lateSegments',
  'inputCharacters',
  'outputCharacters',
  'inputMicrosPerMillion',
  'outputMicrosPerMillion',
  'amountMicros',
  'currency',
  'requestedAt',
  'settledAt',
  'inputTokens',
  'outputTokens',
  'inputMicrosPerMillionTokens',
  'outputMicrosPerMillionTokens',
];

/** RFC 4180, at the pace of the reader. No cell can be taken for a formula. */
export function writeCsv(
  records: AsyncIterable<ShownRecord>,
  reader: Reader,
  output: Writable,
): Promise<void> {
  const csv = stringify({
    header: true,
    columns: reader === 'admin' ? ['sequence', ...COLUMNS] : COLUMNS,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Unlike String, toFixed skips V8's cache of numbers, whose garbage outlives a long export.
    cast: { date: (time) => time.toISOString(), number: (count) => count.toFixed() },
  });
  return pipeline(records, csv, output);
}
