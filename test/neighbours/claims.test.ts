import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { AccountsService } from '../../src/accounts/accounts.service.js';
import { unsettledBills, storeFinalSums } from '../../src/billing/usage/unsettled.js';
import { assertNotOverloaded } from '../../src/requests/admission/overload.js';
import { dropWaiting } from '../../src/segments/cancel.js';
import { claim } from '../../src/segments/claim.js';
import { findRange } from '../../src/segments/positions.js';
import { countExcessAhead, headOfQueue, probe } from '../../src/segments/probe.js';
import { Core, ORDER } from '../support/core.js';
import { times, until } from '../support/until.js';

let core, otherId;

beforeEach(async () => {
  await (core = new Core()).open();
  otherId = (await new AccountsService(core.database).create({ name: 'Other' })).id;
});
afterEach(() => core.close());

const RETRY = { kind: 'retry', delayMs: 0, refund: false };
const retry = (leases) => core.queue.writeBack(leases.map((one) => ({ ...one, outcome: RETRY })));
const attemptsOf = (leases) => leases.map(({ attempt }) => attempt).sort();

it('gives retries half of a claim while new work waits, and all of it otherwise', async () => {
  await core.admit(20);
  await retry(await core.claim(20));
  await core.admit(4, { accountId: otherId });
  expect(attemptsOf(await core.claim(4))).toEqual([1, 1, 2, 2]);
  expect(attemptsOf(await core.claim(1, { newWorkFirst: true }))).toEqual([1]);
  expect(attemptsOf(await core.claim(1, { newWorkFirst: false }))).toEqual([2]);
  expect(attemptsOf(await core.claim(6))).toEqual([1, 2, 2, 2, 2, 2]);
});

it('passes the retries and the new work of a held account, and leaves them queued', async () => {
  await core.admit(10);
  await retry(await core.claim(5));
  const id = await core.admit(3, { accountId: otherId });
  const claimed = await core.claim(10, { held: [core.accountId] });
  expect(claimed.map(({ requestId }) => requestId)).toEqual([id, id, id]);
  expect(await core.claim(20, { roomFor: () => 4 })).toHaveLength(4);
  expect(await core.claim(20)).toHaveLength(6);
});

it.each([1, 2, 37])(
  'passes %i segments that a frozen claim has locked, also while an account is held',
  async (locked) => {
    await core.admit(50);
    const id = await core.admit(50, { accountId: otherId });
    const frozen = await core.db.begin();
    await frozen.query(
      'SELECT 1 FROM segments FORCE INDEX (PRIMARY) WHERE request_id = ? AND index_no IN (?) FOR UPDATE',
      [id, times(locked, (index) => index)],
    );
    const claimed = await core.claim(2, { held: [core.accountId] });
    await frozen.rollback();
    expect(claimed).toMatchObject([
      { requestId: id, index: locked },
      { requestId: id, index: locked + 1 },
    ]);
  },
);

it('keeps the head of the queue in place while a large request is being dropped', async () => {
  const id = await core.admit(1500);
  const head = () => core.database.run((db) => headOfQueue(db, ORDER.engine));
  const before = await head();
  const other = await core.db.begin();
  await other.query('SELECT 1 FROM segments WHERE request_id = ? AND index_no = 700 FOR UPDATE', [
    id,
  ]);
  const dropping = dropWaiting(core.database, id);
  await until(() => core.db.count("segments WHERE status = 'dropped'"));
  const during = await head();
  await other.rollback();
  await dropping;
  expect(during).toBe(before);
});

it("refuses no quiet account for a rate that another's slow calls have lowered", async () => {
  await core.admit(200);
  const engine = { name: ORDER.engine, slots: 12, segmentsPerSecond: 0.7, callMs: 500 };
  const admit = (active) =>
    core.database.run(async (db) => {
      const head = await headOfQueue(db, engine.name);
      const time = { deadline: performance.now() + 5000, timeAllowedMs: 5000 };
      const range = findRange(3, head, []);
      await assertNotOverloaded(db, engine, {
        ...range,
        ...time,
        head,
        accountId: otherId,
        active,
      });
      return 'admitted';
    });
  expect(await admit(0)).toBe('admitted');
  await expect(admit(1)).rejects.toMatchObject({ code: 'overloaded' });

  // As after an outage: requests that are past their deadlines still fill the head of the queue.
  const accounts = new AccountsService(core.database);
  const newcomer = async () => ({ accountId: (await accounts.create({ name: 'Other' })).id });
  for (let n = 0; n < 10; n++) await core.admit(3, { ...(await newcomer()), deadlineMs: 0 });
  for (let n = 0; n < 3; n++) await core.admit(3, await newcomer());
  expect(await admit(0)).toBe('admitted');

  await core.admit(3, await newcomer());
  await expect(admit(0)).rejects.toMatchObject({ code: 'overloaded' });
});

it('counts the segments ahead only if their requests are large enough to matter', async () => {
  await core.admit(500);
  const count = (allowed) => (db) =>
    countExcessAhead(db, ORDER.engine, { head: 0, position: 1000 }, allowed);
  expect(await core.database.run(count(499))).toBe(1);
  expect(await core.database.run(count(500))).toBe(0);
  expect(await core.rowsRead(count(500))).toBeLessThan(20);
});

it('locks no request while it passes a held account', async () => {
  await core.admit(2);
  await retry(await core.claim(1));
  await core.admit(1, { accountId: otherId });
  const other = await core.db.begin();
  await core.database.transaction(async (db) => {
    await claim(db, { ...ORDER, slots: 5, held: [core.accountId] });
    expect(await other.query('SELECT id FROM requests FOR UPDATE SKIP LOCKED')).toHaveLength(2);
  });
});

it('reads none of the backlog of a held account while the others have little work', async () => {
  await core.admit(2000);
  const filter = { ...ORDER, held: [core.accountId] };
  expect(await core.rowsRead((db) => probe(db, [filter]))).toBeLessThan(20);
  await core.admit(2, { accountId: otherId });
  expect(await core.rowsRead((db) => claim(db, { ...filter, slots: 5 }))).toBeLessThan(60);
});

it('sums a finished request once, and one with a running segment every time', async () => {
  await core.completed(500);
  const late = await core.admit(20);
  const [last, ...others] = await core.claim(20);
  await core.finish(others);
  await core.closer.close(late, 'completed');
  let total;
  const report = async (db) => {
    await storeFinalSums(db, 'TRUE', {});
    const rows = await db.query(unsettledBills('r.id', 'TRUE'));
    total = rows.reduce((sum, row) => sum + Number(row.amount_micros), 0);
  };
  await core.rowsRead(report);
  expect(await core.rowsRead(report)).toBeLessThan(120);
  expect(total).toBe(519 * 5);
  await core.finish([last]);
  await core.rowsRead(report);
  expect(total).toBe(520 * 5);
});
