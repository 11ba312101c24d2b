import { hashOf } from '../../accounts/secrets.js';
import type { Connection } from '../../database/connection.js';
import { DomainError } from '../../platform/errors.js';
import { settled } from '../reading/settled.js';
import type { AdmittedRequest, Fields } from '../submission.js';

export interface Idempotency {
  accountId: string;
  keyHash: Buffer;
  fingerprint: Buffer;
}

export function idempotencyOf(accountId: string, key: string, fields: Fields): Idempotency {
  return { accountId, keyHash: hashOf(key), fingerprint: hashOf(JSON.stringify(fields, sorted)) };
}

function sorted(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The request that holds the key, unless that is `ownId`. */
export async function findEarlier(
  db: Connection,
  key: Idempotency,
  ownId: string,
): Promise<AdmittedRequest | undefined> {
  const earlier = await db.idempotencyKeys.findRequest(key);
  if (earlier === undefined || earlier.id === ownId) return undefined;
  const { id, fingerprint, segments, leftUs } = earlier;
  const record = fingerprint === null && (await db.meteringRecords.findByRequest(id));
  if (record) throw settled(record);
  if (!fingerprint?.equals(key.fingerprint)) {
    throw new DomainError(
      'idempotency_mismatch',
      'This Idempotency-Key was first sent with other fields. Use a new key for a new request.',
    );
  }
  const deadline = performance.now() + Math.max(0, Number(leftUs) / 1000);
  return { id, segments, deadline, joined: true };
}
