import type { Page, PageQuery } from '../../platform/http/paging.js';
import { ApiKey } from '../entities/api-key.entity.js';
import { NOW, Repository } from '../sql.js';
import { pageByCreation } from './page-by-creation.js';

interface KeyHolder {
  keyId: string;
  accountId: string;
  suspended: number;
}

export class ApiKeyRepository extends Repository {
  async insert(key: Omit<ApiKey, 'createdAt' | 'revokedAt'>): Promise<ApiKey> {
    await this.sql.manager.insert(ApiKey, { ...key, createdAt: () => NOW });
    return this.sql.manager.findOneByOrFail(ApiKey, { id: key.id });
  }

  page(accountId: string, query: PageQuery): Promise<Page<ApiKey>> {
    const keys = this.sql.manager.createQueryBuilder(ApiKey, 'k').where({ accountId });
    return pageByCreation(keys, query);
  }

  /** Returns whether the account has that key. The row stays, since metering records name it. */
  async revoke(accountId: string, id: string): Promise<boolean> {
    const matched = await this.sql.execute(
      `UPDATE api_keys SET revoked_at = COALESCE(revoked_at, ${NOW})
       WHERE id = :id AND account_id = :accountId`,
      { id, accountId },
    );
    return matched > 0;
  }

  async findHolder(hash: Buffer): Promise<KeyHolder | undefined> {
    const [holder] = await this.sql.query<KeyHolder[]>(
      `SELECT k.id AS keyId, k.account_id AS accountId, a.suspended
       FROM api_keys k JOIN accounts a ON a.id = k.account_id
       WHERE k.hash = :hash AND k.revoked_at IS NULL`,
      { hash },
    );
    return holder;
  }
}
