import { Injectable } from '@nestjs/common';
import { AccountRepository } from '../../accounts/account.repository.js';
import { AdminChangeRepository } from '../../accounts/admin-change.repository.js';
import { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import type { ListedEngine } from '../../engines/catalog/engine.repository.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { badCursor, pageOf, PageQuery, WHOLE_LIST, type Page } from '../../platform/http/paging.js';
import { isEngineName } from '../../platform/rules.js';
import { SetupError } from '../../platform/settings/env.js';
import { Settings } from '../../platform/settings/settings.js';
import { COST_RATES, type ListPrice, Price, Priced } from './price.entity.js';
import { PriceRepository } from './price.repository.js';
import {
  type EffectivePrice,
  type ListPriceChanges,
  type NewListPrice,
  NewPrice,
  type PriceChanges,
} from './prices.dto.js';

/** The first price fixes it, since totals can add amounts up only while they have one currency. */
export async function currencyOf(db: Connection, settings: Settings): Promise<string> {
  return (await new PriceRepository(db).currency()) ?? settings.currency;
}

/** The engines' prices, and those of single accounts. A null `accountId` stands for the former. */
@Injectable()
export class PricesService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    const clash = await this.currencyClash();
    if (clash) throw new SetupError(clash);
  }

  /** The engine need not be published yet, so that it is never refused for a moment. */
  set(
    accountId: string | null,
    engine: string,
    fields: NewListPrice,
    { onlyNew = false } = {},
  ): Promise<Price> {
    return this.write(accountId, engine, async (db) => {
      const price = {
        engine,
        ...ratesOf(fields),
        ...(accountId === null && costsOf(fields)),
        currency: this.settings.currency,
      };
      if (!onlyNew || (await new PriceRepository(db).insertNew(accountId, price))) return price;
      throw new DomainError('precondition_failed', `The engine ${engine} has a price already.`);
    });
  }

  /** The rates that are left out stay. */
  change(accountId: string | null, engine: string, changes: ListPriceChanges): Promise<Price> {
    return this.write(accountId, engine, async (db) => {
      const old = (await new PriceRepository(db).list(accountId, { lock: true })).find(
        (one) => one.engine === engine,
      );
      if (old === undefined) throw noPrice(accountId);
      return { ...old, ...ratesOf(changes, old), ...(accountId === null && costsOf(changes, old)) };
    });
  }

  async list(accountId: string | null, query: PageQuery): Promise<Page<Price>> {
    const prices = await this.database.run(async (db) => {
      if (accountId) await new AccountRepository(db).get(accountId);
      return new PriceRepository(db).list(accountId);
    });
    return pageOfPrices(prices, query);
  }

  /** What the account pays for each of `engines`. */
  async listEffective(
    accountId: string,
    engines: ListedEngine[],
    query: PageQuery,
  ): Promise<Page<EffectivePrice>> {
    const prices = await this.database.run((db) =>
      new PriceRepository(db).listEffective(accountId),
    );
    const effective = engines.map(({ name: engine, unpriced: refused }) => {
      const price = prices.find((candidate) => candidate.engine === engine);
      return {
        engine,
        ...this.pricedAs(price, prices[0]?.currency),
        ...(!price && { unpriced: true, ...(refused && { refused }) }),
      };
    });
    return pageOfPrices(
      effective.sort((a, b) => (a.engine < b.engine ? -1 : 1)),
      query,
    );
  }

  async getOwn(accountId: string, engine: string): Promise<Price> {
    const { data } = await this.list(accountId, WHOLE_LIST);
    const price = data.find((candidate) => candidate.engine === engine);
    if (price === undefined) throw noPrice(accountId);
    return price;
  }

  delete(accountId: string | null, engine: string): Promise<void> {
    return this.database.transaction(async (db) => {
      const prices = await new PriceRepository(db).list(accountId, { lock: true });
      if (!prices.some((price) => price.engine === engine)) throw noPrice(accountId);
      await new PriceRepository(db).delete(accountId, engine);
      if (accountId === null && (await new PriceRepository(db).areNoneLeftAfterCharges())) {
        throw invalidRequest(
          'This is the last price, and without it every engine would be free. If you want that, set it to 0.',
        );
      }
      await new AdminChangeRepository(db).record('price.delete', accountId, { engine });
    });
  }

  /** Refuses an engine whose price was forgotten, which every account could use for free. */
  async current(db: Connection, accountId: string, engine: ListedEngine): Promise<Priced> {
    const { name, unpriced } = engine;
    const price = await new PriceRepository(db).findEffective(accountId, name);
    if (price || !unpriced) return this.pricedAs(price);
    throw new DomainError(
      'engine_not_allowed',
      `The engine ${name} has no price yet. Its operator sets one, or 0 to make it free, with ` +
        `"fanfold prices set ${name}" or PUT /v1/admin/prices/${name}.`,
    );
  }

  private async write(
    accountId: string | null,
    engine: string,
    priceOf: (db: Connection) => Promise<Price>,
  ): Promise<Price> {
    if (!isEngineName(engine)) {
      throw invalidRequest('An engine is named with up to 64 of a-z, 0-9, - and _.');
    }
    const clash = await this.currencyClash();
    if (clash) throw invalidRequest(clash);
    return this.database.transaction(async (db) => {
      if (accountId) await new AccountRepository(db).get(accountId);
      const price = await priceOf(db);
      await new PriceRepository(db).upsert(accountId, price);
      await new AdminChangeRepository(db).record('price.set', accountId, price);
      return price;
    });
  }

  /** Engines are free until the first price is set. */
  private pricedAs(price: Price | undefined, currency = price?.currency): Priced {
    return { ...ratesOf(price), currency: currency ?? this.settings.currency };
  }

  private async currencyClash(): Promise<string | undefined> {
    const { currency } = this.settings;
    const stored = await this.database.run((db) => currencyOf(db, this.settings));
    if (stored === currency) return undefined;
    return `CURRENCY is ${currency}, but this database has prices in ${stored}. One ledger has one currency.`;
  }
}

function pageOfPrices(all: Price[], { after, limit }: PageQuery): Page<Price> {
  if (after !== undefined && !isEngineName(after)) throw badCursor();
  const prices = all.filter(({ engine }) => engine > (after ?? '')).slice(0, limit);
  return pageOf(prices, (last) => last.engine);
}

function noPrice(accountId: string | null): DomainError {
  return new DomainError(
    'not_found',
    accountId
      ? `Account ${accountId} has no price of its own for that engine.`
      : 'That engine has no price.',
  );
}

function ratesOf(price: PriceChanges = {}, old?: Price): Omit<Priced, 'currency'> {
  const rate = (name: keyof NewPrice): string => BigInt(price[name] ?? old?.[name] ?? 0).toString();
  return {
    inputMicrosPerMillion: rate('inputMicrosPerMillion'),
    outputMicrosPerMillion: rate('outputMicrosPerMillion'),
    inputMicrosPerMillionTokens: rate('inputMicrosPerMillionTokens'),
    outputMicrosPerMillionTokens: rate('outputMicrosPerMillionTokens'),
    reusedMicrosPerMillion: rate('reusedMicrosPerMillion'),
  };
}

function costsOf(price: ListPriceChanges, old: Partial<ListPrice> = {}): Partial<ListPrice> {
  return Object.fromEntries(
    COST_RATES.map((name) => [name, String(BigInt(price[name] ?? old[name] ?? 0))]),
  );
}
