import type { MigrationInterface, QueryRunner } from 'typeorm';

const TOKENS = ['input_tokens', 'output_tokens'];
const TOKEN_PRICES = ['input_micros_per_million_tokens', 'output_micros_per_million_tokens'];
const zeroes = (type: string, names: string[]): string[] =>
  names.map((name) => `${name} ${type} NOT NULL DEFAULT 0`);

const COLUMNS = {
  engines: ["features VARCHAR(255) CHARACTER SET ascii COLLATE ascii_bin NOT NULL DEFAULT ''"],
  engine_limits: ['next_token_at DATETIME(6) NULL'],
  prices: zeroes('BIGINT', TOKEN_PRICES),
  requests: ['guidance MEDIUMTEXT NULL', ...zeroes('BIGINT', TOKEN_PRICES)],
  segments: ['batch_limit INT NULL', ...zeroes('INT', TOKENS)],
  metering_records: zeroes('BIGINT', [...TOKENS, ...TOKEN_PRICES]),
  usage_days: zeroes('BIGINT', TOKENS),
};

/** Adds columns with defaults, so stored records keep their amounts and the release before runs on. */
export class LanguageModels1798502400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, columns] of Object.entries(COLUMNS)) {
      const [firstName = ''] = String(columns[0]).split(' ');
      if (await runner.hasColumn(table, firstName)) continue;
      await runner.query(`ALTER TABLE ${table} ADD ${columns.join(', ADD ')}`);
    }
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
