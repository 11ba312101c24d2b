import { Repository } from '../../database/repository.js';
import { AccountPrice, ListPrice, type Price } from './price.entity.js';

export const PRICE_COLUMNS = `input_micros_per_million AS inputMicrosPerMillion,
  output_micros_per_million AS outputMicrosPerMillion,
  input_micros_per_million_tokens AS inputMicrosPerMillionTokens,
  output_micros_per_million_tokens AS outputMicrosPerMillionTokens,
  reused_micros_per_million AS reusedMicrosPerMillion, currency, engine`;

const LIST_PRICES = `SELECT ${PRICE_COLUMNS}, cost_input_micros_per_million AS costInputMicrosPerMillion,
  cost_output_micros_per_million AS costOutputMicrosPerMillion,
  cost_input_micros_per_million_tokens AS costInputMicrosPerMillionTokens,
  cost_output_micros_per_million_tokens AS costOutputMicrosPerMillionTokens FROM prices`;
const OWN_PRICES = `SELECT ${PRICE_COLUMNS} FROM account_prices WHERE account_id = :accountId`;

/** The engines' prices, and those of single accounts. A null `accountId` stands for the former. */
export class PriceRepository extends Repository {
  /** By engine. There is one row an engine, so all of them are few. */
  list(accountId: string | null, { lock = false } = {}): Promise<Price[]> {
    const prices = accountId === null ? LIST_PRICES : OWN_PRICES;
    return this.db.query(`${prices} ORDER BY engine ${lock ? 'FOR UPDATE' : ''}`, { accountId });
  }

  /** The account's own prices, and the engines' where it has none. */
  listEffective(accountId: string): Promise<Price[]> {
    return this.db.query(
      `${OWN_PRICES} UNION ALL SELECT ${PRICE_COLUMNS} FROM prices
       WHERE engine NOT IN (SELECT engine FROM account_prices WHERE account_id = :accountId)`,
      { accountId },
    );
  }

  /** The account's own price for an engine, or else the engine's. */
  async findEffective(accountId: string, engine: string): Promise<Price | undefined> {
    const [[own], [listed]] = await this.db.together(
      this.db.query<Price[]>(`${OWN_PRICES} AND engine = :engine`, { accountId, engine }),
      this.db.query<Price[]>(`SELECT ${PRICE_COLUMNS} FROM prices WHERE engine = :engine`, {
        engine,
      }),
    );
    return own ?? listed;
  }

  /** That of any price or adjustment. */
  async currency(): Promise<string | undefined> {
    const selects = ['prices', 'account_prices', 'adjustments'].map(
      (table) => `(SELECT currency FROM ${table} LIMIT 1)`,
    );
    const [row] = await this.db.query<{ currency: string }[]>(selects.join(' UNION ALL '));
    return row?.currency;
  }

  async upsert(accountId: string | null, price: Price): Promise<void> {
    if (accountId === null) await this.db.manager.upsert(ListPrice, { ...price }, ['engine']);
    else
      await this.db.manager.upsert(AccountPrice, { ...price, accountId }, ['accountId', 'engine']);
  }

  /** Returns false, and changes nothing, if the engine has a price. */
  async insertNew(accountId: string | null, price: Price): Promise<boolean> {
    const { raw } = (await this.db.manager
      .createQueryBuilder()
      .insert()
      .into(accountId === null ? ListPrice : AccountPrice)
      .values({ ...price, ...(accountId !== null && { accountId }) })
      .orIgnore()
      .updateEntity(false)
      .execute()) as { raw: { affectedRows: number } };
    return raw.affectedRows === 1;
  }

  async delete(accountId: string | null, engine: string): Promise<void> {
    if (accountId === null) await this.db.manager.delete(ListPrice, { engine });
    else await this.db.manager.delete(AccountPrice, { accountId, engine });
  }

  /** No price exists, though a request has been admitted at one above 0. */
  async areNoneLeftAfterCharges(): Promise<boolean> {
    const [{ found }] = await this.db.query<[{ found: string }]>(
      `SELECT NOT EXISTS (SELECT 1 FROM prices) AND NOT EXISTS (SELECT 1 FROM account_prices)
         AND (EXISTS (SELECT 1 FROM usage_days WHERE amount_micros > 0)
           OR EXISTS (SELECT 1 FROM requests WHERE GREATEST(input_micros_per_million,
             output_micros_per_million, reused_micros_per_million,
             input_micros_per_million_tokens, output_micros_per_million_tokens) > 0)) AS found`,
    );
    return Number(found) === 1;
  }
}
