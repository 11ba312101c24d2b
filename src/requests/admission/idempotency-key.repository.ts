import { Repository } from '../../database/repository.js';
import { NOW } from '../../database/sql.js';
import type { IdempotencyKey } from './idempotency-key.entity.js';

type Key = Pick<IdempotencyKey, 'accountId' | 'keyHash'>;

const DELETE_ROWS = 1000;

export class IdempotencyKeyRepository extends Repository {
  /** Takes the key if it is free. A simultaneous send waits here for the first. */
  async take({ accountId, keyHash }: Key, requestId: string): Promise<void> {
    await this.db.defer(
      `INSERT INTO idempotency_keys (account_id, key_hash, request_id)
       VALUES (:accountId, :keyHash, :requestId) ON DUPLICATE KEY UPDATE request_id = request_id`,
      { accountId, keyHash, requestId },
    );
  }

  async findRequestId(key: Key): Promise<string | undefined> {
    const [holder] = await this.db.query<{ id: string }[]>(
      `SELECT request_id AS id FROM idempotency_keys
       WHERE account_id = :accountId AND key_hash = :keyHash`,
      key,
    );
    return holder?.id;
  }

  /** For when the account is not known yet, but the hash of its API key is. */
  async isTakenFor(apiKeyHash: Buffer, keyHash: Buffer): Promise<boolean> {
    const rows = await this.db.query<unknown[]>(
      `SELECT 1 FROM api_keys k JOIN idempotency_keys i ON i.account_id = k.account_id
       WHERE k.hash = :apiKeyHash AND i.key_hash = :keyHash`,
      { apiKeyHash, keyHash },
    );
    return rows.length > 0;
  }

  /** Returns whether there may be more. */
  async deleteOld(): Promise<boolean> {
    const deleted = await this.db.execute(
      `DELETE FROM idempotency_keys WHERE forget_at < ${NOW} ORDER BY forget_at LIMIT ${DELETE_ROWS}`,
    );
    return deleted === DELETE_ROWS;
  }
}
