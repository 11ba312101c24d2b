import type { MigrationInterface, QueryRunner } from 'typeorm';

const ASCII = 'CHARACTER SET ascii COLLATE ascii_bin';

const TABLES = {
  workers: `
    engine VARCHAR(64) ${ASCII} NOT NULL,
    owner_id VARCHAR(100) ${ASCII} NOT NULL,
    slots INT NOT NULL,
    segments_per_second DOUBLE NULL,
    call_ms DOUBLE NULL,
    seen_at DATETIME(3) NOT NULL,
    paused_until DATETIME(3) NULL,
    error_code VARCHAR(64) ${ASCII} NULL,
    error_status INT NULL,
    error_at DATETIME(3) NULL,
    PRIMARY KEY (engine, owner_id)`,

  engine_limits: `
    engine VARCHAR(64) ${ASCII} NOT NULL PRIMARY KEY,
    next_call_at DATETIME(6) NOT NULL,
    learned_per_second DOUBLE NULL,
    cuts INT NOT NULL,
    cut_at DATETIME(3) NULL`,
};

/** Adds tables, and columns with defaults, so the release before runs on. */
export class UnderPressure1798416000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [table, definition] of Object.entries(TABLES)) {
      await runner.query(
        `CREATE TABLE IF NOT EXISTS ${table} (${definition})
         ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
      );
    }
    if (!(await runner.hasColumn('segments', 'deferrals'))) {
      await runner.query(
        `ALTER TABLE segments ADD deferrals INT NOT NULL DEFAULT 0,
           ADD reused_characters INT NULL, ADD started_at DATETIME(3) NULL`,
      );
    }
    if (!(await runner.hasColumn('requests', 'reason'))) {
      await runner.query(
        `ALTER TABLE requests ADD reason VARCHAR(32) ${ASCII} NULL,
           ADD resumed_from CHAR(36) ${ASCII} NULL, ADD resumed_by CHAR(36) ${ASCII} NULL,
           ADD borrowing TINYINT NOT NULL DEFAULT 0, ADD INDEX borrowers (borrowing)`,
      );
    }
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
