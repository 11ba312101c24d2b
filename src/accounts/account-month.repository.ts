import { Repository } from '../database/repository.js';
import { NOW, THIS_MONTH } from '../database/sql.js';

/** An account's limits, and what it has used of them in one month. */
export interface QuotaStatus {
  now: Date;
  monthlyLimit: string | null;
  perMinute: number | null;
  characters: string | null;
  overheadCharacters: string | null;
  /** Now, whatever the month. */
  storedBytes: string | null;
  minuteRequests: number | null;
  minuteLeftUs: string | null;
  hasWebhook: boolean;
  /** It has a monthly limit in money, or is prepaid. */
  limitsMoney: boolean;
}

export type Release = Record<'characters' | 'bytes' | 'overhead', number> & { micros: bigint };

/** SQL on the account `a`. */
export const LIMITS_MONEY = '(a.prepaid OR a.monthly_amount_limit_micros IS NOT NULL)';

/** A minute begins with the first request after the last one ended. */
const MINUTE_END = 'minute_started_at + INTERVAL 1 MINUTE';

export class AccountMonthRepository extends Repository {
  /** A null `month` is the current one. */
  async status(accountId: string, month: string | null): Promise<QuotaStatus> {
    const [status] = await this.db.query<[QuotaStatus]>(
      `SELECT ${NOW} AS now, a.monthly_character_limit AS monthlyLimit,
         a.requests_per_minute AS perMinute, m.characters, m.minute_requests AS minuteRequests,
         TIMESTAMPDIFF(MICROSECOND, ${NOW}, ${MINUTE_END}) AS minuteLeftUs,
         a.webhook_url IS NOT NULL AS hasWebhook, m.overhead_characters AS overheadCharacters,
         ${LIMITS_MONEY} AS limitsMoney,
         (SELECT SUM(stored_bytes) FROM account_months WHERE account_id = :accountId) AS storedBytes
       FROM accounts a LEFT JOIN account_months m ON m.account_id = a.id
         AND m.month = CAST(COALESCE(:month, ${THIS_MONTH}) AS DATE)
       WHERE a.id = :accountId`,
      { accountId, month },
    );
    return {
      ...status,
      hasWebhook: Number(status.hasWebhook) === 1,
      limitsMoney: Number(status.limitsMoney) === 1,
    };
  }

  /** Counts one request, its characters and its bytes. The row stays locked until commit. */
  async addRequest(
    accountId: string,
    month: string,
    characters: number,
    bytes: number,
    sent: number,
  ): Promise<void> {
    await this.db.defer(
      `INSERT INTO account_months (account_id, month, characters, stored_bytes, minute_started_at, minute_requests)
       VALUES (:accountId, :month, :characters, :bytes, ${NOW}, :sent)
       ON DUPLICATE KEY UPDATE characters = characters + :characters, stored_bytes = stored_bytes + :bytes,
         minute_requests = IF(${MINUTE_END} > ${NOW}, minute_requests + :sent, :sent),
         minute_started_at = IF(${MINUTE_END} > ${NOW}, minute_started_at, ${NOW})`,
      { accountId, month, characters, bytes, sent },
    );
  }

  addAdjustment(accountId: string, month: string, amountMicros: string): Promise<void> {
    return this.add('adjusted_micros', accountId, month, amountMicros);
  }

  addOverhead(accountId: string, characters: number): Promise<void> {
    return this.add('overhead_characters', accountId, null, characters);
  }

  addStoredBytes(accountId: string, bytes: number): Promise<void> {
    return this.add('stored_bytes', accountId, null, bytes);
  }

  async release(accountId: string, month: string, release: Release): Promise<void> {
    await this.db.defer(
      `UPDATE account_months SET characters = characters - :characters,
         stored_bytes = stored_bytes - :bytes, overhead_characters = overhead_characters + :overhead,
         amount_micros = amount_micros - CAST(:micros AS DECIMAL(38))
       WHERE account_id = :accountId AND month = :month`,
      { accountId, month, ...release, micros: String(release.micros) },
    );
  }

  /** Comes after the `release` of the key's account. */
  async releaseOfKey(keyId: string, month: string, micros: bigint): Promise<void> {
    await this.db.defer(
      `UPDATE key_months SET amount_micros = amount_micros - CAST(:micros AS DECIMAL(38))
       WHERE key_id = :keyId AND month = :month`,
      { keyId, month, micros: String(micros) },
    );
  }

  private async add(
    column: string,
    accountId: string,
    month: string | null,
    amount: string | number,
  ): Promise<void> {
    await this.db.execute(
      `INSERT INTO account_months
         (account_id, month, characters, minute_started_at, minute_requests, ${column})
       VALUES (:accountId, COALESCE(:month, ${THIS_MONTH}), 0, ${NOW} - INTERVAL 1 MINUTE, 0, CAST(:amount AS SIGNED))
       ON DUPLICATE KEY UPDATE ${column} = ${column} + CAST(:amount AS SIGNED)`,
      { accountId, month, amount },
    );
  }
}
