import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { PlainWriteBacks } from '../../src/workers/write-backs.js';
import { Core } from '../support/core.js';

const core = new Core();
beforeEach(() => core.open());
afterEach(() => core.close());

const stored = () =>
  core.db.query(
    'SELECT status, result, attempts, error_code AS code FROM segments ORDER BY index_no',
  );
const done = (result) => ({ kind: 'done', result, characters: result.length });

it('drops the result of a worker that lost its lease', async () => {
  await core.admit(2);
  const [lost, kept] = await core.claim(2);
  await core.expireLeases();
  const [current] = await core.claim(1);

  expect(await core.queue.renew([lost, kept], 60_000, 'test')).toEqual([lost]);
  expect(await core.finish([lost, kept], 'first worker')).toBe(1);
  expect(await core.finish([current], 'second worker')).toBe(1);
  expect(await core.finish([lost, current], 'again')).toBe(0);
  expect((await stored()).map(({ result }) => result)).toEqual(['second worker', 'first worker']);
});

it('writes a group of different outcomes and tokens, each to its own segment', async () => {
  await core.admit(4);
  const leases = [...(await core.claim(2)), ...(await core.claim(2))];
  const text = "?'); -- \\ \0 😀";
  const outcomes = [
    done(text),
    { kind: 'failed', code: 'bad', message: 'No?' },
    { kind: 'retry', delayMs: 60_000, refund: false },
    { kind: 'retry', delayMs: 0, refund: true },
  ];
  await core.queue.writeBack(leases.map((lease, n) => ({ ...lease, outcome: outcomes[n] })));

  expect(await stored()).toEqual([
    { status: 'done', result: text, attempts: 1, code: null },
    { status: 'failed', result: null, attempts: 1, code: 'bad' },
    { status: 'processing', result: null, attempts: 1, code: null },
    { status: 'processing', result: null, attempts: 0, code: null },
  ]);
  expect(await core.claim(4)).toMatchObject([{ index: 3, attempt: 1 }]);
});

it('fails only the segment whose result the database refuses', async () => {
  await core.admit(3);
  await core.db.query("ALTER TABLE segments ADD CONSTRAINT picky CHECK (result <> 'bad')");
  const writeBacks = new PlainWriteBacks(core.queue);
  const results = ['one', 'bad', 'three'];
  const written = (await core.claim(3)).map((lease, n) =>
    writeBacks.add({ ...lease, outcome: done(results[n]) }),
  );
  writeBacks.flushSoon();
  await Promise.all(written);
  expect((await stored()).map(({ result, code }) => result ?? code)).toEqual([
    'one',
    'result_not_stored',
    'three',
  ]);
});

it('waits for no unrelated row, even when the tables are tiny', async () => {
  // Next to each other in every index.
  const other = await core.admit(1, { id: 'ffffffff-ffff-7fff-bfff-ffffffffffff' });
  await core.claim(1);
  for (let n = 0; n < 5; n++) await core.completed(2);
  const id = await core.admit(4, { id: 'ffffffff-ffff-7fff-bfff-fffffffffffe' });
  const blocker = await core.db.begin();
  await blocker.query('SELECT * FROM segments WHERE request_id = ? FOR UPDATE', [other]);
  await blocker.query('SELECT id FROM requests WHERE id = ? FOR UPDATE', [other]);

  const leases = await core.claim(3);
  expect(await core.queue.renew(leases, 60_000, 'test')).toEqual([]);
  expect(await core.finish(leases)).toBe(3);
  await core.closer.close(id, 'cancelled');
  await core.closer.catchUp();
  await core.settler.run();

  expect(await core.db.query('SELECT id FROM requests')).toEqual([{ id: other }]);
  // One batch, and not the fallback that settles each request by itself after a lock timeout.
  expect(await core.db.query('SELECT DISTINCT settled_at FROM metering_records')).toHaveLength(1);
});

it('retries the loser of a deadlock', async () => {
  const id = await core.admit(2);
  let tries = 0;
  let arrive;
  const both = new Promise((resolve) => (arrive = () => ++tries === 2 && resolve(true)));
  const lockInOrder = (first, second) =>
    core.database.transaction(async (db) => {
      await db.manager.query(
        'UPDATE segments SET attempts = attempts + 1 WHERE request_id = ? AND index_no = ?',
        [id, first],
      );
      arrive();
      await both;
      await db.manager.query(
        'UPDATE segments SET attempts = attempts + 1 WHERE request_id = ? AND index_no = ?',
        [id, second],
      );
    });
  await Promise.all([lockInOrder(0, 1), lockInOrder(1, 0)]);
  expect(tries).toBe(3);
  expect((await stored()).map(({ attempts }) => attempts)).toEqual([2, 2]);
});

it('frees the rows of a process that falls silent inside a transaction', async () => {
  await core.admit(1);
  const runner = core.dataSource.createQueryRunner();
  await runner.startTransaction();
  await runner.query('SELECT * FROM segments FOR UPDATE');
  expect(await core.claim(1)).toEqual([]);
  await core.database.run((db) => db.query('UPDATE segments SET item = 1'));
  expect(await core.claim(1)).toHaveLength(1);
  await runner.release();
});
