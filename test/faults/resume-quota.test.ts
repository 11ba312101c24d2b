import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { Core } from '../support/core.js';
import { PricesService } from '../../src/billing/prices/prices.service.js';
import { Admission } from '../../src/requests/admission/admission.js';
import { RequestReader } from '../../src/requests/reading/request-reader.js';

// With no process running, nothing is swept, resolved or settled until a test does it.
let core;
beforeEach(() => (core = new Core()).open());
afterEach(() => core.close());

async function resume(firstId) {
  const { database, closer, borrowed, settings, accountId } = core;
  const planner = { planResume: async () => ({ engine: { name: 'test' }, segments: [] }) };
  const reader = new RequestReader(database, closer, borrowed);
  const prices = new PricesService(database, settings);
  const admission = new Admission(database, planner, prices, closer, reader, settings);
  const resumption = {
    firstId,
    policy: 'done',
    deadlineMs: 600_000,
    deadline: performance.now() + 600_000,
  };
  return (await admission.resume({ accountId, keyId: accountId, account: {} }, resumption)).id;
}

/** A cancelled request whose one call in flight has the account's whole quota. */
async function oneCallInFlight() {
  await core.db.query('UPDATE accounts SET monthly_character_limit = 5');
  const id = await core.admit(1);
  const [lease] = await core.claim(1);
  await core.closer.close(id, 'cancelled');
  const outcome = { kind: 'failed', code: 'engine_refused', message: '' };
  return { id, fail: () => core.queue.writeBack([{ ...lease, outcome }]) };
}

/** The resume will run the segment itself, so no other request may have its quota. */
async function expectQuotaKept(resumeId) {
  await core.closer.catchUp();
  await expect(core.admit(1)).rejects.toMatchObject({ code: 'quota_exceeded' });
  await core.borrowed.resolve(resumeId);
  expect(await core.claim(2)).toMatchObject([{ requestId: resumeId }]);
}

it('keeps the quota of a borrowed segment that fails before its request is swept', async () => {
  const { id, fail } = await oneCallInFlight();
  const resumeId = await resume(id);
  await fail();
  await expectQuotaKept(resumeId);
});

it('keeps it when the start of a chain is settled before the end learns of the failure', async () => {
  const { id, fail } = await oneCallInFlight();
  const second = await resume(id);
  await core.closer.close(second, 'cancelled');
  await core.closer.catchUp();
  const third = await resume(second);
  await fail();
  await core.borrowed.resolve(second);
  await core.settler.run(id);
  expect(await core.db.count('metering_records')).toBe(1);
  await expectQuotaKept(third);
});
