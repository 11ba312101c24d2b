import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { readProgress } from '../../src/segments/progress.js';
import { Core } from '../support/core.js';

const core = new Core();

beforeAll(() => core.open());
afterAll(() => core.close());

it("counts failed attempts at once, but not those that were the engine's fault", async () => {
  const id = await core.admit(6);
  const progress = () => core.database.run((db) => readProgress(db, id, 1000));
  const [again, waiting, failed, deferred, running] = await core.claim(5);
  await core.queue.writeBack([
    { ...again, outcome: { kind: 'retry', delayMs: 0, refund: false } },
    { ...waiting, outcome: { kind: 'retry', delayMs: 60_000, refund: false } },
    { ...failed, outcome: { kind: 'failed', code: 'engine_refused', message: 'No.' } },
    { ...deferred, outcome: { kind: 'retry', delayMs: 60_000, refund: true } },
  ]);
  expect(await core.claim(2)).toHaveLength(2);
  expect(await progress()).toMatchObject({ failed: 1, failedSinceLastDone: 3, onFirstAttempt: 2 });

  await core.finish([running]);
  expect(await progress()).toMatchObject({ failedSinceLastDone: 0, onFirstAttempt: 1 });
});
