import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { MIGRATIONS } from '../migrations/index.js';
import { Fleet } from './support/fleet.js';
import { fanfold } from './support/process.js';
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
