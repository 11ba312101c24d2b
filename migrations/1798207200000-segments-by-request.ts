import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Keys segments by their request and index, which saves an index on every row written. */
export class SegmentsByRequest1798207200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    if (!(await runner.hasColumn('segments', 'id'))) return;
    await runner.query(
      `ALTER TABLE segments DROP COLUMN id, ADD PRIMARY KEY (request_id, index_no),
         DROP INDEX by_request, COMMENT 'MERGE_THRESHOLD=1'`,
    );
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
