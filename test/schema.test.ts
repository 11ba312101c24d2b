import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { DataSource } from 'typeorm';
import { MIGRATIONS } from '../migrations/index.js';
import { Core } from './support/core.js';

const core = new Core();
beforeAll(() => core.open());
afterAll(() => core.close());

it('has entities that agree with the migrations', async () => {
  const [{ version }] = await core.db.query('SELECT VERSION() AS version');
  // TypeORM reads MariaDB's catalogue correctly only when told that it is MariaDB.
  const type = /mariadb/i.test(version) ? 'mariadb' : 'mysql';
  const dataSource = await new DataSource({ ...core.dataSource.options, type }).initialize();
  try {
    const { upQueries } = await dataSource.driver.createSchemaBuilder().log();
    expect(upQueries.map(({ query }) => query)).toEqual([]);
  } finally {
    await dataSource.destroy();
  }
});

it('has an entity for every table, each InnoDB with full Unicode', async () => {
  const tables = await core.db.query(
    `SELECT table_name AS name, engine AS engine, table_collation AS collation
     FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name <> 'migrations'`,
  );
  expect(new Set(tables)).toEqual(
    new Set(
      core.dataSource.entityMetadatas.map(({ tableName: name }) => ({
        name,
        engine: 'InnoDB',
        collation: 'utf8mb4_bin',
      })),
    ),
  );
});

it('can run the last migration again after a crash in the middle of it', async () => {
  await core.completed(1);
  await core.settler.run();
  const runner = core.dataSource.createQueryRunner();
  await new (MIGRATIONS.at(-1))().up(runner).finally(() => runner.release());
  expect(await core.db.query('SELECT sequence FROM ledger_head')).toEqual([{ sequence: 1 }]);
});
