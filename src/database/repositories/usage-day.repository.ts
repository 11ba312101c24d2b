import { UsageDay } from '../entities/usage-day.entity.js';
import { Repository } from '../sql.js';
import type { RecordFilter, SequenceRange } from './metering-record.repository.js';

/** A query for the rows of `usage_days` that the records which match `condition` add up to. */
export function sumRecordsByDay(condition: string): string {
  return `SELECT account_id, DATE(requested_at) AS day, engine, key_id, COUNT(*) AS n,
      SUM(input_characters) AS input, SUM(output_characters) AS output,
      SUM(input_tokens) AS tokens_in, SUM(output_tokens) AS tokens_out,
      SUM(amount_micros) AS amount, MIN(sequence) AS low, MAX(sequence) AS high
    FROM metering_records FORCE INDEX (PRIMARY) WHERE ${condition}
    GROUP BY account_id, DATE(requested_at), engine, key_id`;
}

export class UsageDayRepository extends Repository {
  async addRecordsAfter(sequence: number): Promise<void> {
    await this.sql.execute(
      `INSERT INTO usage_days (account_id, day, engine, key_id, requests, input_characters,
         output_characters, input_tokens, output_tokens, amount_micros, first_sequence, last_sequence)
       SELECT * FROM (${sumRecordsByDay('sequence > :sequence')}) added
       ON DUPLICATE KEY UPDATE requests = requests + n, input_characters = input_characters + input,
         output_characters = output_characters + output, amount_micros = amount_micros + amount,
         input_tokens = input_tokens + tokens_in, output_tokens = output_tokens + tokens_out,
         last_sequence = high`,
      { sequence },
    );
  }

  /** The part of the ledger in which the matching records lie, found without reading it. */
  async sequenceRange(filter: RecordFilter): Promise<SequenceRange> {
    const days = this.sql.manager
      .createQueryBuilder(UsageDay, 'd')
      .select('MIN(d.firstSequence)', 'first')
      .addSelect('MAX(d.lastSequence)', 'last');
    if (filter.accountId) days.andWhere('d.accountId = :accountId');
    if (filter.from) days.andWhere('d.day >= :from');
    if (filter.to) days.andWhere('d.day < :to');
    const span = await days.setParameters(filter).getRawOne<Record<'first' | 'last', unknown>>();
    return { after: Number(span?.first) - 1, upTo: Number(span?.last) };
  }
}
