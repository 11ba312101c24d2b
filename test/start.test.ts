import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { MIGRATIONS } from '../migrations/index.js';
import { Fleet } from './support/fleet.js';
import { fanfold } from './support/process.js';
import { DatabaseProxy } from './support/proxy.js';
import { times } from './support/until.js';

const fleet = new Fleet();
beforeAll(() => fleet.open());
afterAll(() => fleet.close());

it('with MIGRATE_ON_START=false, refuses an old schema and changes nothing', async () => {
  await expect(fleet.start('api', { MIGRATE_ON_START: 'false' })).rejects.toThrow(
    'fanfold migrate',
  );
  expect(await fleet.db.query('SHOW TABLES')).toEqual([]);
});

it('migrates once when several processes start together', async () => {
  const nodes = await Promise.all(times(3, () => fleet.start('settler')));
  expect(await fleet.db.count('migrations')).toBe(MIGRATIONS.length);
  expect(nodes.filter((node) => node.output.includes('"migrated"'))).toHaveLength(1);
  expect(await Promise.all(nodes.map((node) => node.stop()))).toEqual([0, 0, 0]);
});

it('reads .env under the environment, and names a bad setting in one line', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'fanfold-env-'));
  writeFileSync(join(cwd, '.env'), 'ROLE=nonsense\nLEASE_MS=soon\n');
  const { code, stderr } = await fanfold(['serve'], { ...fleet.env, ROLE: 'api' }, { cwd });
  rmSync(cwd, { recursive: true });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^fanfold: LEASE_MS must be .*\n$/)]);
});

it.each([
  ['DATABASE_URL must be set', () => ({ DATABASE_URL: '' })],
  [
    'DATABASE_URL: cannot connect',
    () => ({ DATABASE_URL: fleet.db.url.replace('_test_', '_none_') }),
  ],
  ['ENGINE_TEST_URL', () => ({ ENGINE_TEST_URL: 'nowhere' })],
  ['Cannot listen on HOST=127.0.0.1 PORT=', () => ({ PORT: String(fleet.engine.port) })],
])('stops with "%s"', async (words, env) => {
  const { code, stderr } = await fanfold(['serve'], { ...fleet.env, ...env() });
  expect([code, stderr]).toEqual([1, expect.stringMatching(`^fanfold: ${words}.*\n$`)]);
});

it('says in one line that the database went away during its checks', async () => {
  const proxy = await new DatabaseProxy().start(fleet.db.url);
  void proxy.cutAt([/SHOW VARIABLES/], { delivered: false });
  const { code, stderr } = await fanfold(['serve'], { ...fleet.env, DATABASE_URL: proxy.url });
  await proxy.stop();
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^fanfold: DATABASE_URL: cannot check or migrate the schema: .+\n$/),
  ]);
});

it('says in one line that the database refused to publish its engines', async () => {
  await (await fleet.start('settler')).stop();
  await fleet.db.query('RENAME TABLE engines TO hidden');
  const { code, stderr } = await fanfold(['serve'], { ...fleet.env, ROLE: 'worker' });
  await fleet.db.query('RENAME TABLE hidden TO engines');
  expect([code, stderr]).toEqual([
    1,
    'fanfold: the database refused a statement: ER_NO_SUCH_TABLE\n',
  ]);
});
