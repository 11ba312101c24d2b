import { DomainError } from '../../platform/errors.js';
import type { Page, PageQuery } from '../../platform/http/paging.js';
import { Account } from '../entities/account.entity.js';
import { NOW, Repository } from '../sql.js';
import { pageByCreation } from './page-by-creation.js';

export class AccountRepository extends Repository {
  /** An account that has the id already stays as it is. Either way its row is locked. */
  async insert(account: Partial<Account>): Promise<void> {
    await this.sql.manager
      .createQueryBuilder()
      .insert()
      .into(Account)
      .values({ ...account, suspended: false, createdAt: () => NOW })
      .orUpdate(['id'])
      .updateEntity(false)
      .execute();
  }

  async update(id: string, changes: Partial<Account>): Promise<void> {
    if (Object.keys(changes).length > 0) await this.sql.manager.update(Account, { id }, changes);
  }

  async get(id: string): Promise<Account> {
    const account = await this.sql.manager.findOneBy(Account, { id });
    if (account === null) throw new DomainError('not_found', `There is no account ${id}.`);
    return account;
  }

  page(query: PageQuery): Promise<Page<Account>> {
    return pageByCreation(this.sql.manager.createQueryBuilder(Account, 'a'), query);
  }
}
