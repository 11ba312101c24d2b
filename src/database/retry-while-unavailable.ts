import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseUnavailableError } from '../platform/errors.js';

const RETRY_MS = 100;

/** Repeats `work` through an outage. From `giveUpAt` on, in `performance.now()`, it throws. */
export async function retryWhileUnavailable<T>(
  giveUpAt: number,
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DatabaseUnavailableError)) throw error;
      await sleep(RETRY_MS);
      if (performance.now() >= giveUpAt) throw error;
    }
  }
}
