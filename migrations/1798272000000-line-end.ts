import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Adds an index and nothing else, so the release before runs on while it is built. */
export class LineEnd1798272000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const found = await runner.manager.query<unknown[]>(
      "SHOW INDEX FROM requests WHERE Key_name = 'line_end'",
    );
    if (found.length > 0) return;
    await runner.query('ALTER TABLE requests ADD INDEX line_end (engine, swept, last_place)');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
