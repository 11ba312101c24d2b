import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { v7 as newId } from 'uuid';
import { NOW } from '../database/clock.js';
import { Database } from '../database/database.js';
import { ApiKey } from '../database/entities/api-key.entity.js';
import { DomainError } from '../platform/errors.js';
import { type Page, pageByCreation, type PageQuery } from '../platform/http/paging.js';
import type { IssuedKey } from './accounts.dto.js';
import { findAccount } from './accounts.service.js';
import { hashOf, newKey } from './secrets.js';

const PREFIX_LENGTH = 8;

export interface Caller {
  accountId: string;
  keyId: string;
}

@Injectable()
export class KeysService {
  constructor(private readonly database: Database) {}

  issue(accountId: string): Promise<IssuedKey> {
    return this.database.transaction(async (db) => {
      await findAccount(db, accountId);
      const [id, key] = [newId(), newKey()];
      const prefix = key.slice(0, PREFIX_LENGTH);
      await db.insert(ApiKey, { id, accountId, hash: hashOf(key), prefix, createdAt: () => NOW });
      return { ...(await db.findOneByOrFail(ApiKey, { id })), key };
    });
  }

  list(accountId: string, page: PageQuery): Promise<Page<ApiKey>> {
    return this.database.run(async (db) => {
      await findAccount(db, accountId);
      return pageByCreation(db.createQueryBuilder(ApiKey, 'k').where({ accountId }), page);
    });
  }

  /** The row stays, since metering records name it. */
  revoke(accountId: string, id: string): Promise<void> {
    return this.database.run(async (db) => {
      await db.update(ApiKey, { id, accountId, revokedAt: IsNull() }, { revokedAt: () => NOW });
      if (await db.existsBy(ApiKey, { id, accountId })) return;
      throw new DomainError('not_found', `Account ${accountId} has no key ${id}.`);
    });
  }

  /** Reads the table every time, so a revocation or a suspension holds at once on every node. */
  async identify(key: string): Promise<Caller> {
    const [found] = await this.database.query<(Caller & { suspended: number })[]>(
      `SELECT k.id AS keyId, k.account_id AS accountId, a.suspended
       FROM api_keys k JOIN accounts a ON a.id = k.account_id
       WHERE k.hash = ? AND k.revoked_at IS NULL`,
      [hashOf(key)],
    );
    if (found === undefined)
      throw new DomainError('unauthorized', 'The key is unknown or revoked.');
    if (found.suspended) {
      throw new DomainError('account_suspended', 'The account is suspended. Ask the operator.');
    }
    return { accountId: found.accountId, keyId: found.keyId };
  }
}
