import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { v7 as newId } from 'uuid';
import { NOW } from '../database/clock.js';
import { Database } from '../database/database.js';
import { Account } from '../database/entities/account.entity.js';
import { DomainError } from '../platform/errors.js';
import { type Page, pageByCreation, type PageQuery } from '../platform/http/paging.js';
import type { AccountChanges, NewAccount } from './accounts.dto.js';

export async function findAccount(db: EntityManager, id: string): Promise<Account> {
  const account = await db.findOneBy(Account, { id });
  if (account === null) throw new DomainError('not_found', `There is no account ${id}.`);
  return account;
}

@Injectable()
export class AccountsService {
  constructor(private readonly database: Database) {}

  create(fields: NewAccount): Promise<Account> {
    return this.database.transaction(async (db) => {
      const id = newId();
      await db.insert(Account, { ...fields, id, suspended: false, createdAt: () => NOW });
      return findAccount(db, id);
    });
  }

  get(id: string): Promise<Account> {
    return this.database.run((db) => findAccount(db, id));
  }

  list(page: PageQuery): Promise<Page<Account>> {
    return this.database.run((db) => pageByCreation(db.createQueryBuilder(Account, 'a'), page));
  }

  change(id: string, changes: AccountChanges): Promise<Account> {
    return this.database.run(async (db) => {
      if (Object.keys(changes).length > 0) await db.update(Account, { id }, changes);
      return findAccount(db, id);
    });
  }
}
