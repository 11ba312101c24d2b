import type { MigrationInterface, QueryRunner } from 'typeorm';

const ASCII = 'CHARACTER SET ascii COLLATE ascii_bin';
const ID = `CHAR(36) ${ASCII}`;
const ENGINE = `VARCHAR(64) ${ASCII} NOT NULL`;
const PRICE = `input_micros_per_million BIGINT NOT NULL, output_micros_per_million BIGINT NOT NULL,
    currency VARCHAR(3) ${ASCII} NOT NULL`;

const TABLES = {
  accounts: `
    id ${ID} NOT NULL PRIMARY KEY,
    name VARCHAR(200) NOT NULL,
    monthly_character_limit BIGINT NULL,
    requests_per_minute INT NULL,
    suspended TINYINT NOT NULL,
    created_at DATETIME(3) NOT NULL`,

  api_keys: `
    id ${ID} NOT NULL PRIMARY KEY,
    account_id ${ID} NOT NULL,
    hash BINARY(32) NOT NULL,
    prefix VARCHAR(16) ${ASCII} NOT NULL,
    created_at DATETIME(3) NOT NULL,
    revoked_at DATETIME(3) NULL,
    UNIQUE INDEX by_hash (hash),
    INDEX by_account (account_id, created_at),
    ${belongsTo('api_keys', 'account')}`,

  account_months: `
    account_id ${ID} NOT NULL,
    month DATE NOT NULL,
    characters BIGINT NOT NULL,
    minute_started_at DATETIME(3) NOT NULL,
    minute_requests INT NOT NULL,
    PRIMARY KEY (account_id, month),
    ${belongsTo('account_months', 'account')}`,

  engines: `
    name ${ENGINE} PRIMARY KEY,
    type VARCHAR(32) ${ASCII} NOT NULL,
    pairs MEDIUMTEXT NOT NULL,
    needs_languages TINYINT NOT NULL,
    shield TINYINT NOT NULL,
    position INT NOT NULL`,

  prices: `
    engine ${ENGINE} PRIMARY KEY,
    ${PRICE}`,

  requests: `
    id ${ID} NOT NULL PRIMARY KEY,
    account_id ${ID} NOT NULL,
    key_id ${ID} NOT NULL,
    status ENUM('active', 'completed', 'cancelled') NOT NULL,
    engine ${ENGINE},
    format VARCHAR(16) ${ASCII} NOT NULL,
    source_lang VARCHAR(35) ${ASCII} NULL,
    target_lang VARCHAR(35) ${ASCII} NULL,
    params TEXT NOT NULL,
    layout MEDIUMTEXT NULL,
    fallback ENUM('none', 'source') NOT NULL,
    fingerprint BINARY(32) NULL,
    policy ENUM('done', 'delivered') NOT NULL,
    delivered TINYINT NOT NULL,
    ${PRICE},
    total_segments INT NOT NULL,
    reserved_characters INT NOT NULL,
    first_place BIGINT NOT NULL,
    last_place BIGINT NOT NULL,
    retention_ms INT NOT NULL,
    created_at DATETIME(3) NOT NULL,
    deadline_at DATETIME(3) NOT NULL,
    closed_at DATETIME(3) NULL,
    expires_at DATETIME(3) NULL,
    swept TINYINT NOT NULL,
    settle_at DATETIME(3) NULL,
    settle_error VARCHAR(500) NULL,
    INDEX by_account (account_id, created_at),
    INDEX unswept (swept, account_id, status),
    INDEX to_settle (settle_at),
    ${belongsTo('requests', 'account')}`,

  segments: `
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    request_id ${ID} NOT NULL,
    index_no INT NOT NULL,
    item INT NULL,
    engine ${ENGINE},
    status ENUM('pending', 'processing', 'done', 'failed', 'dropped') NOT NULL,
    place BIGINT NOT NULL,
    source MEDIUMTEXT NOT NULL,
    marks MEDIUMTEXT NULL,
    result MEDIUMTEXT NULL,
    input_characters INT NOT NULL,
    output_characters INT NOT NULL DEFAULT 0,
    error_code VARCHAR(64) ${ASCII} NULL,
    error_message VARCHAR(500) NULL,
    attempts INT NOT NULL DEFAULT 0,
    owner_id VARCHAR(100) ${ASCII} NULL,
    lease_token ${ID} NULL,
    lease_until DATETIME(3) NULL,
    finished_at DATETIME(3) NULL,
    UNIQUE INDEX by_request (request_id, index_no),
    INDEX queue (engine, status, lease_until, place),
    ${belongsTo('segments', 'request')}`,

  idempotency_keys: `
    account_id ${ID} NOT NULL,
    key_hash BINARY(32) NOT NULL,
    request_id ${ID} NOT NULL,
    forget_at DATETIME(3) NULL,
    PRIMARY KEY (account_id, key_hash),
    INDEX by_request (request_id),
    INDEX to_forget (forget_at)`,

  metering_records: `
    sequence BIGINT NOT NULL PRIMARY KEY,
    request_id ${ID} NOT NULL,
    account_id ${ID} NOT NULL,
    key_id ${ID} NOT NULL,
    engine ${ENGINE},
    outcome ENUM('completed', 'cancelled') NOT NULL,
    policy ENUM('done', 'delivered') NOT NULL,
    total_segments INT NOT NULL,
    billed_segments INT NOT NULL,
    late_segments INT NOT NULL,
    input_characters BIGINT NOT NULL,
    output_characters BIGINT NOT NULL,
    ${PRICE},
    amount_micros BIGINT NOT NULL,
    requested_at DATETIME(3) NOT NULL,
    settled_at DATETIME(3) NOT NULL,
    UNIQUE INDEX one_per_request (request_id),
    INDEX by_account (account_id, sequence)`,

  ledger_head: `
    id TINYINT NOT NULL PRIMARY KEY,
    sequence BIGINT NOT NULL`,

  usage_days: `
    account_id ${ID} NOT NULL,
    day DATE NOT NULL,
    engine ${ENGINE},
    key_id ${ID} NOT NULL,
    requests BIGINT NOT NULL,
    input_characters BIGINT NOT NULL,
    output_characters BIGINT NOT NULL,
    amount_micros DECIMAL(38, 0) NOT NULL,
    first_sequence BIGINT NOT NULL,
    last_sequence BIGINT NOT NULL,
    PRIMARY KEY (account_id, day, engine, key_id),
    INDEX by_day (day)`,
};

function belongsTo(table: string, parent: string): string {
  return `CONSTRAINT ${table}_${parent} FOREIGN KEY (${parent}_id) REFERENCES ${parent}s (id)
    ON DELETE NO ACTION ON UPDATE NO ACTION`;
}

/** MySQL commits each statement of a migration by itself, so each is safe to run again. */
export class FirstSchema1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, definition] of Object.entries(TABLES)) {
      await runner.query(
        `CREATE TABLE IF NOT EXISTS ${table} (${definition})
         ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
      );
    }
    await runner.query('INSERT IGNORE INTO ledger_head (id, sequence) VALUES (1, 0)');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Undoing the first schema would delete the ledger.'));
  }
}
