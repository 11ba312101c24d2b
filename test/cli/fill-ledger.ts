import type { TestDatabase } from '../support/database.js';

const BATCH = 50_000;
const DIGITS = `(${[...Array(10).keys()].map((digit) => `SELECT ${digit} AS d`).join(' UNION ')})`;

/**
 * Appends sound records and their totals. Each bills 100 characters at 20 a million, and the
 * date of admission moves on from 2024-01-01 by one day every `perDay` records.
 */
export async function fillLedger(
  query: TestDatabase['query'],
  { accountId, keyId }: { accountId: string; keyId: string },
  count: number,
  perDay = 200,
) {
  const [{ sequence }] = await query('SELECT sequence FROM ledger_head');
  const head = Number(sequence);
  for (let done = 0; done < count; done += BATCH) {
    await query(
      `INSERT INTO metering_records (sequence, request_id, account_id, key_id, engine, outcome,
         policy, total_segments, billed_segments, late_segments, input_characters,
         output_characters, input_micros_per_million, output_micros_per_million, currency,
         amount_micros, requested_at, settled_at)
       SELECT n + 1, CONCAT('00000000-0000-7000-8000-', LPAD(n, 12, '0')), ?, ?, 'filled',
         'completed', 'done', 2, 2, 0, 100, 110, 20000000, 0, 'USD', 2000,
         DATE '2024-01-01' + INTERVAL n DIV ? DAY, UTC_TIMESTAMP(3)
       FROM (SELECT ? + a.d + 10 * (b.d + 10 * (c.d + 10 * (d.d + 10 * e.d))) AS n
             FROM ${[...'abcde'].map((name) => `${DIGITS} ${name}`).join()}) numbers
       WHERE n < ? ORDER BY n`,
      [accountId, keyId, perDay, head + done, head + Math.min(done + BATCH, count)],
    );
  }
  await query('UPDATE ledger_head SET sequence = ?', [head + count]);
  await query(
    `REPLACE INTO usage_days (account_id, day, engine, key_id, requests, input_characters,
       output_characters, amount_micros, first_sequence, last_sequence)
     SELECT account_id, DATE(requested_at), engine, key_id, COUNT(*), SUM(input_characters),
       SUM(output_characters), SUM(amount_micros), MIN(sequence), MAX(sequence)
     FROM metering_records GROUP BY 1, 2, 3, 4`,
  );
  await query(
    `REPLACE INTO account_months (account_id, month, characters, minute_started_at, minute_requests)
     SELECT account_id, DATE_FORMAT(day, '%Y-%m-01'), SUM(input_characters), '2024-01-01', 0
     FROM usage_days WHERE engine = 'filled' GROUP BY 1, 2`,
  );
}
