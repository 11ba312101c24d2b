import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Adds a table, and columns with defaults. A file goes with its request, whoever deletes that. */
export class Files1798588800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `CREATE TABLE IF NOT EXISTS file_parts (
         request_id CHAR(36) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
         part INT NOT NULL,
         bytes MEDIUMBLOB NOT NULL,
         PRIMARY KEY (request_id, part),
         CONSTRAINT file_parts_request FOREIGN KEY (request_id) REFERENCES requests (id)
           ON DELETE CASCADE ON UPDATE NO ACTION
       ) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
    );
    if (!(await runner.hasColumn('segments', 'note'))) {
      await runner.query(
        'ALTER TABLE segments ADD note TEXT NULL, ADD simplified TINYINT NOT NULL DEFAULT 0',
      );
    }
    if (!(await runner.hasColumn('requests', 'file_key'))) {
      await runner.query(
        `ALTER TABLE requests ADD file_key BINARY(32) NULL, ADD bom TINYINT NOT NULL DEFAULT 0,
           ADD simplifies_marks TINYINT NOT NULL DEFAULT 0`,
      );
    }
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
