import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database/database.js';
import type { Account } from '../database/entities/account.entity.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import type { AccountChanges, NewAccount } from './accounts.dto.js';

@Injectable()
export class AccountsService {
  constructor(private readonly database: Database) {}

  create(fields: NewAccount): Promise<Account> {
    return this.database.transaction(async (db) => {
      const id = newId();
      await db.accounts.insert({ ...fields, id });
      return db.accounts.get(id);
    });
  }

  get(id: string): Promise<Account> {
    return this.database.run((db) => db.accounts.get(id));
  }

  list(page: PageQuery): Promise<Page<Account>> {
    return this.database.run((db) => db.accounts.page(page));
  }

  change(id: string, changes: AccountChanges): Promise<Account> {
    return this.database.run(async (db) => {
      await db.accounts.update(id, changes);
      return db.accounts.get(id);
    });
  }
}
