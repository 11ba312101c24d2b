import type { MigrationInterface, QueryRunner } from 'typeorm';

const ASCII = 'CHARACTER SET ascii COLLATE ascii_bin';

const EVENTS = `
  id CHAR(36) ${ASCII} NOT NULL PRIMARY KEY,
  account_id CHAR(36) ${ASCII} NOT NULL,
  type VARCHAR(32) ${ASCII} NOT NULL,
  data TEXT NOT NULL,
  status ENUM('pending', 'delivered', 'failed') NOT NULL,
  attempts INT NOT NULL DEFAULT 0,
  last_error VARCHAR(200) NULL,
  last_attempt_at DATETIME(3) NULL,
  next_attempt_at DATETIME(3) NULL,
  created_at DATETIME(3) NOT NULL,
  INDEX due (status, account_id, next_attempt_at),
  INDEX by_status (status, created_at),
  INDEX by_account (account_id, created_at),
  INDEX by_time (created_at)`;

/** Adds a table, and columns with defaults, so the release before runs on. */
export class Webhooks1798761600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `CREATE TABLE IF NOT EXISTS webhook_events (${EVENTS})
       ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
    );
    if (!(await runner.hasColumn('accounts', 'webhook_url'))) {
      await runner.query(
        `ALTER TABLE accounts ADD webhook_url TEXT NULL, ADD webhook_key BINARY(32) NULL,
           ADD old_webhook_key BINARY(32) NULL, ADD old_webhook_key_until DATETIME(3) NULL`,
      );
    }
    if (!(await runner.hasColumn('requests', 'notifies')))
      await runner.query('ALTER TABLE requests ADD notifies TINYINT NOT NULL DEFAULT 0');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
