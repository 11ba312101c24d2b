import { Injectable } from '@nestjs/common';
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { v5 as idFrom, v7 as newId } from 'uuid';
import type { Connection } from '../database/connection.js';
import { Database } from '../database/database.js';
import { DomainError, invalidRequest } from '../platform/errors.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import { Account } from './account.entity.js';
import { AccountRepository } from './account.repository.js';
import type { IssuedKey } from './accounts.dto.js';
import { NewKey } from './accounts.dto.js';
import { AdminChangeRepository } from './admin-change.repository.js';
import type { ApiKey } from './api-key.entity.js';
import { ApiKeyRepository } from './api-key.repository.js';
import { idempotencyMismatch } from './resend.js';
import { hashOf } from './secrets.js';

const PREFIX_LENGTH = 8;

/** A key's last use is written this often at most. */
const LAST_USE_MS = 60_000;

/** Keys are never deleted, so this bounds what an account can add. */
const OWN_KEYS_A_DAY = 100;

export interface Caller {
  accountId: string;
  keyId: string;
  /** The key whose limit in money it spends. */
  limitKeyId: string | null;
  managesKeys?: boolean;
  needsRecount?: boolean;
  /** Read with the key, so that an account's plan costs no statement of its own. */
  account: Pick<Account, 'engines' | 'defaultEngine' | 'memoryDays'> &
    Partial<Record<'hasCorrections' | 'hasOwnPrices' | 'limitsMoney', boolean>>;
}

type Terms = Pick<
  ApiKey,
  'name' | 'expiresAt' | 'monthlyAmountLimitMicros' | 'limitKeyId' | 'managesKeys'
>;

@Injectable()
export class KeysService {
  private readonly beingMarked = new Set<string>();

  constructor(private readonly database: Database) {}

  /**
   * Only a key's hash is stored, so a resend cannot show the lost secret. It replaces it. `byKeyId`
   * is the customer's key that asks, if no admin does.
   */
  issue(
    accountId: string,
    given: NewKey = {},
    idempotencyKey?: string,
    byKeyId?: string,
  ): Promise<IssuedKey> {
    return this.database.transaction(async (db) => {
      await new AccountRepository(db).get(accountId);
      const keys = new ApiKeyRepository(db);
      // A customer's resend must not replace the secret of a key that someone else issued.
      const id = idempotencyKey ? idFrom(idempotencyKey, byKeyId ?? accountId) : newId();
      const limit = given.monthlyAmountLimitMicros ?? null;
      let terms: Terms = {
        name: given.name ?? null,
        expiresAt: given.expiresAt ? new Date(given.expiresAt) : null,
        monthlyAmountLimitMicros: limit === null ? null : String(BigInt(limit)),
        limitKeyId: limit === null ? null : id,
        managesKeys: given.managesKeys ?? false,
      };
      if (terms.expiresAt && terms.expiresAt <= (await db.now()))
        throw invalidRequest('expiresAt must be in the future.');
      if (byKeyId) terms = await withinIssuers(keys, terms, await keys.get(byKeyId));
      const key = `ff_${randomBytes(24).toString('base64url')}`;
      const secret = { prefix: key.slice(0, PREFIX_LENGTH), hash: hashOf(key) };
      const stored = await keys.insert({ id, accountId, ...terms, ...secret });
      if (!isDeepStrictEqual({ ...stored }, { ...stored, ...terms }))
        throw idempotencyMismatch('key');
      if (stored.lastUsedAt ?? stored.revokedAt) {
        throw new DomainError(
          'idempotency_mismatch',
          'The key of this Idempotency-Key is in use or revoked. Use a new one for a new key.',
        );
      }
      await new AdminChangeRepository(db).record('key.create', accountId, {
        keyId: id,
        name: terms.name,
        expiresAt: terms.expiresAt,
        monthlyAmountLimitMicros: terms.monthlyAmountLimitMicros ?? undefined,
        managesKeys: terms.managesKeys || undefined,
        byKeyId,
      });
      return { ...stored, key };
    });
  }

  list(accountId: string, page: PageQuery): Promise<Page<ApiKey>> {
    return this.database.run(async (db) => {
      await new AccountRepository(db).get(accountId);
      return new ApiKeyRepository(db).page(accountId, page);
    });
  }

  revoke(accountId: string, id: string, byKeyId?: string): Promise<void> {
    return this.database.transaction(async (db) => {
      if (!(await new ApiKeyRepository(db).revoke(accountId, id))) {
        throw new DomainError('not_found', `Account ${accountId} has no key ${id}.`);
      }
      await new AdminChangeRepository(db).record('key.revoke', accountId, { keyId: id, byKeyId });
    });
  }

  /** Reads the table every time, so a revocation or a suspension holds at once on every node. */
  async identify(key: string, alongside?: (db: Connection) => Promise<void>): Promise<Caller> {
    const [found] = await this.database.run((db) =>
      db.together(new ApiKeyRepository(db).findHolder(hashOf(key)), alongside?.(db)),
    );
    if (found === undefined)
      throw new DomainError('unauthorized', 'The key is unknown or revoked.');
    const { accountId, keyId, expiresAt, lastUsedAt, now, defaultEngine, memoryDays } = found;
    if (expiresAt && expiresAt <= now) {
      throw new DomainError('unauthorized', `The key expired at ${expiresAt.toISOString()}.`);
    }
    if (found.suspended) {
      throw new DomainError('account_suspended', 'The account is suspended. Ask the operator.');
    }
    if (Number(now) - Number(lastUsedAt) >= LAST_USE_MS) this.markUsed(keyId);
    const engines = JSON.parse(found.engines ?? 'null') as Account['engines'];
    return {
      accountId,
      keyId,
      limitKeyId: found.limitKeyId,
      managesKeys: Boolean(found.managesKeys),
      needsRecount: Boolean(found.needsRecount),
      account: {
        engines,
        defaultEngine,
        memoryDays,
        hasCorrections: Number(found.hasCorrections) === 1,
        hasOwnPrices: Number(found.hasOwnPrices) === 1,
        limitsMoney: Number(found.limitsMoney) === 1,
      },
    };
  }

  /** No caller waits for it. If it fails, the key's next use tries again. */
  private markUsed(keyId: string): void {
    if (this.beingMarked.has(keyId)) return;
    this.beingMarked.add(keyId);
    void this.database
      .run((db) => new ApiKeyRepository(db).markUsed(keyId), { conflictsMs: 0 })
      .catch(() => undefined)
      .finally(() => this.beingMarked.delete(keyId));
  }
}

/** A key that a customer issues outlives and outspends its issuer in nothing. */
async function withinIssuers(keys: ApiKeyRepository, terms: Terms, issuer: ApiKey): Promise<Terms> {
  if ((await keys.countOfLastDay(issuer.accountId)) >= OWN_KEYS_A_DAY) {
    throw new DomainError('rate_limited', `An account may issue ${OWN_KEYS_A_DAY} keys a day.`, {
      retryAfterSeconds: 3600,
    });
  }
  if (issuer.limitKeyId && terms.limitKeyId) {
    throw invalidRequest(
      'This key has a limit, which the keys that it issues share. Leave out monthlyAmountLimitMicros.',
    );
  }
  if (issuer.expiresAt && terms.expiresAt && terms.expiresAt > issuer.expiresAt) {
    throw invalidRequest(
      `expiresAt must not be after this key's own, ${issuer.expiresAt.toISOString()}.`,
    );
  }
  return {
    ...terms,
    expiresAt: terms.expiresAt ?? issuer.expiresAt,
    limitKeyId: terms.limitKeyId ?? issuer.limitKeyId,
  };
}
