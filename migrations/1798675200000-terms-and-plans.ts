import type { MigrationInterface, QueryRunner } from 'typeorm';

const ASCII = 'CHARACTER SET ascii COLLATE ascii_bin';
const ID = `CHAR(36) ${ASCII}`;
const LANGUAGE = `VARCHAR(35) ${ASCII}`;
const ZERO = 'BIGINT NOT NULL DEFAULT 0';

const TABLES = {
  account_prices: `
    account_id ${ID} NOT NULL,
    engine VARCHAR(64) ${ASCII} NOT NULL,
    input_micros_per_million BIGINT NOT NULL,
    output_micros_per_million BIGINT NOT NULL,
    input_micros_per_million_tokens ${ZERO},
    output_micros_per_million_tokens ${ZERO},
    reused_micros_per_million ${ZERO},
    currency VARCHAR(3) ${ASCII} NOT NULL,
    PRIMARY KEY (account_id, engine)`,

  adjustments: `
    id ${ID} NOT NULL PRIMARY KEY,
    account_id ${ID} NOT NULL,
    amount_micros BIGINT NOT NULL,
    currency VARCHAR(3) ${ASCII} NOT NULL,
    reason VARCHAR(500) NOT NULL,
    request_id ${ID} NULL,
    key_hash BINARY(32) NULL,
    created_at DATETIME(3) NOT NULL,
    UNIQUE INDEX by_key (key_hash),
    INDEX by_account (account_id, created_at)`,

  admin_changes: `
    id ${ID} NOT NULL PRIMARY KEY,
    action VARCHAR(32) ${ASCII} NOT NULL,
    account_id ${ID} NULL,
    details TEXT NOT NULL,
    process VARCHAR(100) ${ASCII} NOT NULL,
    created_at DATETIME(3) NOT NULL,
    INDEX by_time (created_at),
    INDEX by_account (account_id, created_at)`,

  glossaries: `
    id ${ID} NOT NULL PRIMARY KEY,
    account_id ${ID} NOT NULL,
    name VARCHAR(1024) NOT NULL,
    version ${ID} NOT NULL,
    dictionaries TEXT NOT NULL,
    created_at DATETIME(3) NOT NULL,
    INDEX by_account (account_id, created_at)`,

  glossary_parts: `
    glossary_id ${ID} NOT NULL,
    source_lang ${LANGUAGE} NOT NULL,
    target_lang ${LANGUAGE} NOT NULL,
    part INT NOT NULL,
    bytes MEDIUMBLOB NOT NULL,
    PRIMARY KEY (glossary_id, source_lang, target_lang, part),
    CONSTRAINT glossary_parts_glossary FOREIGN KEY (glossary_id) REFERENCES glossaries (id)
      ON DELETE CASCADE ON UPDATE NO ACTION`,

  memory_entries: `
    account_id ${ID} NOT NULL,
    job_key BINARY(16) NOT NULL,
    segment_key BINARY(16) NOT NULL,
    result MEDIUMTEXT NOT NULL,
    created_at DATETIME(3) NOT NULL,
    PRIMARY KEY (account_id, job_key, segment_key),
    INDEX by_age (account_id, created_at)`,

  memory_writes: `
    request_id ${ID} NOT NULL PRIMARY KEY,
    account_id ${ID} NOT NULL,
    job_key BINARY(16) NOT NULL,
    copied TINYINT NOT NULL DEFAULT 0,
    CONSTRAINT memory_writes_request FOREIGN KEY (request_id) REFERENCES requests (id)
      ON DELETE CASCADE ON UPDATE NO ACTION`,

  usage_tags: `
    account_id ${ID} NOT NULL,
    day DATE NOT NULL,
    tag VARBINARY(512) NOT NULL,
    requests BIGINT NOT NULL,
    input_characters BIGINT NOT NULL,
    output_characters BIGINT NOT NULL,
    reused_characters ${ZERO},
    input_tokens ${ZERO},
    output_tokens ${ZERO},
    amount_micros DECIMAL(38, 0) NOT NULL,
    first_sequence BIGINT NOT NULL,
    last_sequence BIGINT NOT NULL,
    PRIMARY KEY (account_id, day, tag),
    INDEX by_day (day)`,
};

const COLUMNS = {
  accounts: [
    'memory_days INT NOT NULL DEFAULT 0',
    'engines TEXT NULL',
    `default_engine VARCHAR(64) ${ASCII} NULL`,
  ],
  account_months: ['adjusted_micros DECIMAL(38, 0) NOT NULL DEFAULT 0'],
  api_keys: [
    'name VARCHAR(200) NULL',
    'expires_at DATETIME(3) NULL',
    'last_used_at DATETIME(3) NULL',
  ],
  engines: [`fingerprint VARCHAR(64) ${ASCII} NOT NULL DEFAULT ''`],
  prices: [`reused_micros_per_million ${ZERO}`],
  requests: [`reused_micros_per_million ${ZERO}`, 'tag VARCHAR(128) NULL'],
  segments: ['terms MEDIUMTEXT NULL', 'memory_key BINARY(16) NULL'],
  metering_records: [
    `reused_micros_per_million ${ZERO}`,
    `reused_characters ${ZERO}`,
    'tag VARCHAR(128) NULL',
    `source_lang ${LANGUAGE} NULL`,
    `target_lang ${LANGUAGE} NULL`,
    'failed_segments INT NOT NULL DEFAULT 0',
    'errors MEDIUMTEXT NULL',
  ],
  usage_days: [`reused_characters ${ZERO}`],
};

/** Adds tables, and columns with defaults, so records keep their amounts and the release before runs on. */
export class TermsAndPlans1798675200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, definition] of Object.entries(TABLES)) {
      await runner.query(
        `CREATE TABLE IF NOT EXISTS ${table} (${definition})
         ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
      );
    }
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
