import type { IdempotencyKey } from '../entities/idempotency-key.entity.js';
import { NOW, Repository } from '../sql.js';

type Key = Pick<IdempotencyKey, 'accountId' | 'keyHash'>;

/** The request that holds a key. Once it is settled, only `id` is left. */
interface KeyedRequest {
  id: string;
  fingerprint: Buffer | null;
  segments: number;
  leftUs: string;
}

export class IdempotencyKeyRepository extends Repository {
  /** Takes the key if it is free. A simultaneous send waits here for the first. */
  async take({ accountId, keyHash }: Key, requestId: string): Promise<void> {
    await this.sql.execute(
      `INSERT INTO idempotency_keys (account_id, key_hash, request_id)
       VALUES (:accountId, :keyHash, :requestId) ON DUPLICATE KEY UPDATE request_id = request_id`,
      { accountId, keyHash, requestId },
    );
  }

  async findRequest(key: Key): Promise<KeyedRequest | undefined> {
    const [request] = await this.sql.query<KeyedRequest[]>(
      `SELECT k.request_id AS id, r.fingerprint, r.total_segments AS segments,
         TIMESTAMPDIFF(MICROSECOND, ${NOW}, r.deadline_at) AS leftUs
       FROM idempotency_keys k LEFT JOIN requests r ON r.id = k.request_id
       WHERE k.account_id = :accountId AND k.key_hash = :keyHash`,
      key,
    );
    return request;
  }

  async expireInADay(requestIds: string[]): Promise<void> {
    await this.sql.execute(
      `UPDATE idempotency_keys FORCE INDEX (by_request) SET forget_at = ${NOW} + INTERVAL 25 HOUR
       WHERE request_id IN (:requestIds)`,
      { requestIds },
    );
  }

  deleteExpired(limit: number): Promise<number> {
    return this.sql.execute(
      `DELETE FROM idempotency_keys WHERE forget_at < ${NOW} ORDER BY forget_at LIMIT :limit`,
      { limit },
    );
  }
}
