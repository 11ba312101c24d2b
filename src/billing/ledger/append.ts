import type { EntityManager } from 'typeorm';
import { NOW } from '../../database/clock.js';
import { MeteringRecord } from '../../database/entities/metering-record.entity.js';

export type Entry = Omit<MeteringRecord, 'sequence' | 'settledAt'>;

/** `usage_days`, as the records `m` give it. */
export const DAY_KEY = 'm.account_id, DATE(m.requested_at), m.engine, m.key_id';
export const DAY_SUMS = `COUNT(*) AS n, SUM(m.input_characters) AS input,
  SUM(m.output_characters) AS output, SUM(m.amount_micros) AS amount,
  MIN(m.sequence) AS low, MAX(m.sequence) AS high`;

/**
 * Numbers and writes records. It locks the ledger's head until commit, which is what keeps the
 * numbers in commit order, so it must be the last step of its transaction.
 */
export async function append(db: EntityManager, entries: Entry[]): Promise<void> {
  const [head] = await db.query<[{ sequence: string }]>(
    'SELECT sequence FROM ledger_head WHERE id = 1 FOR UPDATE',
  );
  const last = Number(head.sequence);
  const records = entries.map((entry, at) => ({
    ...entry,
    sequence: last + 1 + at,
    settledAt: () => NOW,
  }));
  await db
    .createQueryBuilder()
    .insert()
    .into(MeteringRecord)
    .values(records)
    .updateEntity(false)
    .execute();
  await db.query('UPDATE ledger_head SET sequence = ? WHERE id = 1', [last + entries.length]);
  await db.query(
    `INSERT INTO usage_days (account_id, day, engine, key_id, requests, input_characters,
       output_characters, amount_micros, first_sequence, last_sequence)
     SELECT * FROM (
       SELECT ${DAY_KEY}, ${DAY_SUMS} FROM metering_records m FORCE INDEX (PRIMARY)
       WHERE m.sequence > ? GROUP BY ${DAY_KEY}
     ) added
     ON DUPLICATE KEY UPDATE requests = requests + n, input_characters = input_characters + input,
       output_characters = output_characters + output, amount_micros = amount_micros + amount,
       last_sequence = high`,
    [last],
  );
}
