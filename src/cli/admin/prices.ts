import { NewPrice, PricesService } from '../../billing/prices/prices.service.js';
import type { Price } from '../../database/entities/price.entity.js';
import { checkFields } from '../../platform/http/fields.js';
import { WHOLE_LIST } from '../../platform/http/paging.js';
import { type Columns, inUnits, table } from '../output.js';
import type { Session } from './session.js';

const COLUMNS: Columns<Price> = {
  ENGINE: 'engine',
  'INPUT/MILLION': (price) => inUnits(price.inputMicrosPerMillion),
  'OUTPUT/MILLION': (price) => inUnits(price.outputMicrosPerMillion),
  CURRENCY: 'currency',
};

const TOKEN_COLUMNS: Columns<Price> = {
  'INPUT/MILLION TOKENS': (price) => inUnits(price.inputMicrosPerMillionTokens),
  'OUTPUT/MILLION TOKENS': (price) => inUnits(price.outputMicrosPerMillionTokens),
};

function tableOf(prices: Price[]): string[] {
  const hasTokens = prices.some(
    (price) =>
      price.inputMicrosPerMillionTokens !== '0' || price.outputMicrosPerMillionTokens !== '0',
  );
  return table(prices, { ...COLUMNS, ...(hasTokens && TOKEN_COLUMNS) });
}

export async function listPrices(session: Session): Promise<void> {
  const list = await (await openPrices(session)).list(WHOLE_LIST);
  session.answer(list, tableOf(list.data));
}

export async function setPrice(session: Session, engine: string, given: object): Promise<void> {
  const fields = checkFields(NewPrice, given);
  const price = await (await openPrices(session)).set(engine, fields);
  session.answer(price, tableOf([price]));
}

/** Refuses a CURRENCY that is not the database's, as the start of an API node does. */
export async function openPrices({ database, settings }: Session): Promise<PricesService> {
  const prices = new PricesService(database, settings);
  await prices.onModuleInit();
  return prices;
}
