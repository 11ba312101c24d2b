import type { EntityManager } from 'typeorm';
import { hashOf } from '../../accounts/secrets.js';
import { NOW } from '../../database/clock.js';
import { MeteringRecord } from '../../database/entities/metering-record.entity.js';
import { DomainError } from '../../platform/errors.js';
import { settled } from '../reading/settled.js';
import type { AdmittedRequest, Fields } from '../submission.js';

export interface Identity {
  accountId: string;
  keyHash: Buffer;
  fingerprint: Buffer;
}

export function identityOf(accountId: string, key: string, fields: Fields): Identity {
  return { accountId, keyHash: hashOf(key), fingerprint: hashOf(JSON.stringify(fields, sorted)) };
}

function sorted(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Takes the key for `requestId` if it is free. A simultaneous send waits here for the first. */
export async function takeKey(db: EntityManager, key: Identity, requestId: string): Promise<void> {
  await db.query(
    `INSERT INTO idempotency_keys (account_id, key_hash, request_id) VALUES (?, ?, ?)
     ON DUPLICATE KEY UPDATE request_id = request_id`,
    [key.accountId, key.keyHash, requestId],
  );
}

interface Earlier {
  id: string;
  fingerprint: Buffer | null;
  segments: number;
  leftUs: string;
}

/** The request that holds the key, unless that is `ownId`. */
export async function findEarlier(
  db: EntityManager,
  key: Identity,
  ownId: string,
): Promise<AdmittedRequest | undefined> {
  const [earlier] = await db.query<Earlier[]>(
    `SELECT k.request_id AS id, r.fingerprint, r.total_segments AS segments,
       TIMESTAMPDIFF(MICROSECOND, ${NOW}, r.deadline_at) AS leftUs
     FROM idempotency_keys k LEFT JOIN requests r ON r.id = k.request_id
     WHERE k.account_id = ? AND k.key_hash = ?`,
    [key.accountId, key.keyHash],
  );
  if (earlier === undefined || earlier.id === ownId) return undefined;
  const { id, fingerprint, segments, leftUs } = earlier;
  if (fingerprint === null)
    throw settled(await db.findOneByOrFail(MeteringRecord, { requestId: id }));
  if (!fingerprint.equals(key.fingerprint)) {
    throw new DomainError(
      'idempotency_mismatch',
      'This Idempotency-Key was first sent with other fields. Use a new key for a new request.',
    );
  }
  const deadline = performance.now() + Math.max(0, Number(leftUs) / 1000);
  return { id, segments, deadline, joined: true };
}
