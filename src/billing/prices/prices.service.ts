import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import type { Price, Priced } from '../../database/entities/price.entity.js';
import { isEngineName } from '../../engines/engine.js';
import { invalidRequest } from '../../platform/errors.js';
import { badCursor, type Page, pageOf, type PageQuery } from '../../platform/http/paging.js';
import { MustBe } from '../../platform/rules.js';
import { SetupError } from '../../platform/settings/env.js';
import { Settings } from '../../platform/settings/settings.js';
import { Optional } from '../../platform/http/parameters.js';

/** At so many digits, the amount of the largest request still fits 64 bits. */
const IsMicros = isMicrosOf('characters', 15);
const IsTokenMicros = isMicrosOf('tokens', 13);

function isMicrosOf(unit: string, digits: number): PropertyDecorator {
  const pattern = new RegExp(`^\\d{1,${digits}}$`);
  return MustBe(
    `a string of at most ${digits} digits, such as "20000000" for 20 a million ${unit}`,
    (value) => ['string', 'number'].includes(typeof value) && pattern.test(String(value)),
  );
}

export class NewPrice {
  @ApiProperty({ type: String, example: '20000000' })
  @IsMicros
  inputMicrosPerMillion!: string | number;

  @ApiProperty({ type: String, example: '0' })
  @IsMicros
  outputMicrosPerMillion!: string | number;

  @Optional({ type: String, default: '0' })
  @IsTokenMicros
  inputMicrosPerMillionTokens?: string | number;

  @Optional({ type: String, default: '0' })
  @IsTokenMicros
  outputMicrosPerMillionTokens?: string | number;
}

/** The first price fixes it, since totals can add amounts up only while they have one currency. */
export async function currencyOf(db: Connection, settings: Settings): Promise<string> {
  const [price] = await db.prices.list();
  return price?.currency ?? settings.currency;
}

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

  /** The engine need not be published yet, so that it is never free for a moment. */
  async set(engine: string, fields: NewPrice): Promise<Price> {
    if (!isEngineName(engine)) {
      throw invalidRequest('An engine is named with up to 64 of a-z, 0-9, - and _.');
    }
    const clash = await this.currencyClash();
    if (clash) throw invalidRequest(clash);
    const price: Price = { engine, ...ratesOf(fields), currency: this.settings.currency };
    await this.database.run((db) => db.prices.upsert(price));
    return price;
  }

  async list({ after, limit }: PageQuery): Promise<Page<Price>> {
    if (after !== undefined && !isEngineName(after)) throw badCursor();
    const all = await this.database.run((db) => db.prices.list());
    const prices = all.filter(({ engine }) => engine > (after ?? '')).slice(0, limit);
    return pageOf(prices, (last) => last.engine);
  }

  /** An engine is free until its price is set. */
  async current(db: Connection, engine: string): Promise<Priced> {
    const prices = await db.prices.list();
    const price = prices.find((candidate) => candidate.engine === engine);
    return { ...ratesOf(price), currency: prices[0]?.currency ?? this.settings.currency };
  }

  private async currencyClash(): Promise<string | undefined> {
    const { currency } = this.settings;
    const stored = await this.database.run((db) => currencyOf(db, this.settings));
    if (stored === currency) return undefined;
    return `CURRENCY is ${currency}, but this database has prices in ${stored}. One ledger has one currency.`;
  }
}

function ratesOf(price: Partial<NewPrice> = {}): Omit<Priced, 'currency'> {
  const rate = (name: keyof NewPrice): string => BigInt(price[name] ?? 0).toString();
  return {
    inputMicrosPerMillion: rate('inputMicrosPerMillion'),
    outputMicrosPerMillion: rate('outputMicrosPerMillion'),
    inputMicrosPerMillionTokens: rate('inputMicrosPerMillionTokens'),
    outputMicrosPerMillionTokens: rate('outputMicrosPerMillionTokens'),
  };
}
