import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database/database.js';
import type { Account } from '../database/entities/account.entity.js';
import { AdminChange } from '../database/entities/admin-change.entity.js';
import { invalidRequest } from '../platform/errors.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import type { AccountChanges, NewAccount } from './accounts.dto.js';
import { AccountPageQuery } from './accounts.dto.js';

@Injectable()
export class AccountsService {
  constructor(private readonly database: Database) {}

  create(fields: NewAccount): Promise<Account> {
    return this.database.transaction(async (db) => {
      const id = newId();
      await db.accounts.insert({ ...fields, id });
      await db.adminChanges.record('account.create', id, fields);
      return checked(await db.accounts.get(id));
    });
  }

  get(id: string): Promise<Account> {
    return this.database.run((db) => db.accounts.get(id));
  }

  list(page: PageQuery): Promise<Page<Account>> {
    return this.database.run((db) => db.accounts.page(page));
  }

  change(id: string, changes: AccountChanges): Promise<Account> {
    return this.database.transaction(async (db) => {
      await db.accounts.update(id, changes);
      await db.adminChanges.record('account.change', id, changes);
      return checked(await db.accounts.get(id));
    });
  }

  /** What admins have changed, oldest first. */
  listChanges({ accountId, ...page }: AccountPageQuery): Promise<Page<AdminChange>> {
    return this.database.run(async (db) => {
      if (accountId) await db.accounts.get(accountId);
      return db.adminChanges.page(accountId ? { accountId } : {}, page);
    });
  }
}

function checked(account: Account): Account {
  const { engines, defaultEngine } = account;
  if (engines === null || defaultEngine === null || engines.includes(defaultEngine)) return account;
  throw invalidRequest(`defaultEngine ${defaultEngine} must be one of the account's engines.`);
}
