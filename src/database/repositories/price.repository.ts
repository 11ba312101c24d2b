import { Price } from '../entities/price.entity.js';
import { Repository } from '../sql.js';

export class PriceRepository extends Repository {
  /** By engine. There is one row an engine, so all of them are few. */
  list(): Promise<Price[]> {
    return this.sql.query(
      `SELECT input_micros_per_million AS inputMicrosPerMillion,
         output_micros_per_million AS outputMicrosPerMillion,
         input_micros_per_million_tokens AS inputMicrosPerMillionTokens,
         output_micros_per_million_tokens AS outputMicrosPerMillionTokens, currency, engine
       FROM prices ORDER BY engine`,
    );
  }

  async upsert(price: Price): Promise<void> {
    await this.sql.manager.upsert(Price, { ...price }, ['engine']);
  }
}
