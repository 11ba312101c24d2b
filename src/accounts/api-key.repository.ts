import { pageByCreation } from '../database/page-by-creation.js';
import { Repository } from '../database/repository.js';
import { NOW } from '../database/sql.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import { LIMITS_MONEY } from './account-month.repository.js';
import { Account } from './account.entity.js';
import { ApiKey } from './api-key.entity.js';

interface KeyHolder extends Pick<Account, 'memoryDays' | 'defaultEngine'> {
  keyId: string;
  accountId: string;
  suspended: number;
  needsRecount: number;
  managesKeys: number;
  limitKeyId: string | null;
  hasCorrections: number | string;
  hasOwnPrices: number | string;
  limitsMoney: number | string;
  /** JSON. */
  engines: string | null;
  expiresAt: Date | null;
  lastUsedAt: Date | null;
  now: Date;
}

export class ApiKeyRepository extends Repository {
  /** A key that has the id already gets only the new secret. */
  async insert(key: Omit<ApiKey, 'createdAt' | 'revokedAt' | 'lastUsedAt'>): Promise<ApiKey> {
    await this.insertOrLock(ApiKey, key, ['hash', 'prefix']);
    return this.get(key.id);
  }

  get(id: string): Promise<ApiKey> {
    return this.db.manager.findOneByOrFail(ApiKey, { id });
  }

  async countOfLastDay(accountId: string): Promise<number> {
    const [{ issued }] = await this.db.query<[{ issued: string }]>(
      `SELECT COUNT(*) AS issued FROM api_keys
       WHERE account_id = :accountId AND created_at > ${NOW} - INTERVAL 1 DAY`,
      { accountId },
    );
    return Number(issued);
  }

  page(accountId: string, query: PageQuery): Promise<Page<ApiKey>> {
    const keys = this.db.manager.createQueryBuilder(ApiKey, 'k').where({ accountId });
    return pageByCreation(keys, query);
  }

  /** Returns whether the account has that key. The row stays, since metering records name it. */
  async revoke(accountId: string, id: string): Promise<boolean> {
    const matched = await this.db.execute(
      `UPDATE api_keys SET revoked_at = COALESCE(revoked_at, ${NOW})
       WHERE id = :id AND account_id = :accountId`,
      { id, accountId },
    );
    return matched > 0;
  }

  async markUsed(id: string): Promise<void> {
    await this.db.execute(`UPDATE api_keys SET last_used_at = ${NOW} WHERE id = :id`, { id });
  }

  async findHolder(hash: Buffer): Promise<KeyHolder | undefined> {
    const [holder] = await this.db.query<KeyHolder[]>(
      `SELECT k.id AS keyId, k.account_id AS accountId, a.suspended, a.engines,
         a.default_engine AS defaultEngine, a.memory_days AS memoryDays,
         EXISTS (SELECT 1 FROM correction_pairs WHERE account_id = a.id) AS hasCorrections,
         EXISTS (SELECT 1 FROM account_prices WHERE account_id = a.id) AS hasOwnPrices,
         ${LIMITS_MONEY} AS limitsMoney,
         a.needs_recount AS needsRecount, k.manages_keys AS managesKeys, k.limit_key_id AS limitKeyId,
         k.expires_at AS expiresAt, k.last_used_at AS lastUsedAt, ${NOW} AS now
       FROM api_keys k JOIN accounts a ON a.id = k.account_id
       WHERE k.hash = :hash AND k.revoked_at IS NULL`,
      { hash },
    );
    return holder;
  }
}
