import { Injectable } from '@nestjs/common';
import type { Caller } from '../../accounts/keys.service.js';
import { Database } from '../../database/database.js';
import { CatalogService } from '../../engines/catalog/catalog.service.js';
import type { ListedEngine } from '../../engines/catalog/engine.repository.js';
import type { Offer } from '../../engines/catalog/route.js';
import { PriceRepository } from './price.repository.js';
import { PricesService } from './prices.service.js';

/** The catalogue's offer, with the prices and pauses that hold for one account. */
@Injectable()
export class Offers {
  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogService,
    private readonly prices: PricesService,
  ) {}

  async offerTo(
    { accountId, account }: Caller,
    named?: string,
    known?: ListedEngine[],
  ): Promise<Offer> {
    const offer = await this.catalog.offer(account, named, known);
    if (named ?? offer.defaultEngine) return offer;
    const prices =
      account.hasOwnPrices && offer.engines.some(({ unpriced }) => unpriced)
        ? await this.database.run((db) => new PriceRepository(db).listEffective(accountId))
        : [];
    const engines = offer.engines.map((one) => ({
      ...one,
      unpriced: one.unpriced && !prices.some(({ engine }) => engine === one.name),
      paused: one.paused && (one.pausedFor ?? accountId) === accountId,
    }));
    return { ...offer, engines };
  }

  /** Refuses an engine that the account may not use, or for which it has no price. */
  async assertUsable({ accountId, account }: Caller, name: string, offer: Offer): Promise<void> {
    const { engines } = await this.catalog.offer(account, name, offer.engines);
    const engine = engines.find((one) => one.name === name);
    if (engine?.unpriced)
      await this.database.run((db) => this.prices.current(db, accountId, engine));
  }
}
