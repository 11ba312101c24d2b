import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { AccountsService } from '../../src/accounts/accounts.service.js';
import { Connection } from '../../src/database/connection.js';
import { Core, ORDER } from '../support/core.js';
import { TestDatabase } from '../support/database.js';
import { TestServer } from '../support/server.js';

const SEGMENTS = 20_000;

// A server of its own: only a server-wide counter shows the rows that a read steps over.
const server = new TestServer();
const core = new Core();

beforeAll(async () => {
  await server.start();
  await core.open(await TestDatabase.create(server.url));
}, 120_000);

afterAll(async () => {
  await core.close();
  await server.remove();
});

/** Stepping over a row costs at least one page. */
async function withoutWalking(work) {
  const pages = async () =>
    +(await core.db.query("SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_read_requests'"))[0].Value;
  const before = await pages();
  const result = await work();
  expect((await pages()) - before).toBeLessThan(SEGMENTS / 2);
  return result;
}

it('admits, finds and claims a small request without walking a large one that is being stored', async () => {
  const [{ version }] = await core.db.query('SELECT VERSION() AS version');
  const { id: accountId } = await new AccountsService(core.database).create({ name: 'Large' });
  const probe = async () => (await core.queue.probe([ORDER])).get('test');
  // MariaDB notices the end of a range only at a row that it can see.
  const probeToEnd = /mariadb/i.test(version) ? probe : () => withoutWalking(probe);
  const storing = core.dataSource.createQueryRunner();
  await storing.startTransaction('READ COMMITTED');
  await storing.query('SET wait_timeout = 60');
  const large = await core.store(new Connection(storing), SEGMENTS, { accountId });

  expect(await withoutWalking(probe)).toBeUndefined();
  const small = await withoutWalking(() => core.admit(2));
  const pending = await probeToEnd();
  const claimed = await withoutWalking(() => core.claim(100, { pending }));
  expect(claimed.map(({ requestId }) => requestId)).toEqual([small, small]);

  await storing.commitTransaction();
  await storing.release();
  expect(await core.claim(100, { pending: await probe() })).toEqual(
    Array(100).fill(expect.objectContaining({ requestId: large })),
  );
});
