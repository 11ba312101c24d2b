import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database/database.js';
import type { ApiKey } from '../database/entities/api-key.entity.js';
import { DomainError } from '../platform/errors.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import type { IssuedKey } from './accounts.dto.js';
import { hashOf } from './secrets.js';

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
      await db.accounts.get(accountId);
      const key = `ff_${randomBytes(24).toString('base64url')}`;
      const fields = { id: newId(), accountId, prefix: key.slice(0, PREFIX_LENGTH) };
      return { ...(await db.apiKeys.insert({ ...fields, hash: hashOf(key) })), key };
    });
  }

  list(accountId: string, page: PageQuery): Promise<Page<ApiKey>> {
    return this.database.run(async (db) => {
      await db.accounts.get(accountId);
      return db.apiKeys.page(accountId, page);
    });
  }

  async revoke(accountId: string, id: string): Promise<void> {
    if (await this.database.run((db) => db.apiKeys.revoke(accountId, id))) return;
    throw new DomainError('not_found', `Account ${accountId} has no key ${id}.`);
  }

  /** Reads the table every time, so a revocation or a suspension holds at once on every node. */
  async identify(key: string): Promise<Caller> {
    const found = await this.database.run((db) => db.apiKeys.findHolder(hashOf(key)));
    if (found === undefined)
      throw new DomainError('unauthorized', 'The key is unknown or revoked.');
    if (found.suspended) {
      throw new DomainError('account_suspended', 'The account is suspended. Ask the operator.');
    }
    return { accountId: found.accountId, keyId: found.keyId };
  }
}
