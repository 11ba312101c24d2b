import { createConnection } from 'mysql2/promise';
import { DatabaseUnavailableError } from '../platform/errors.js';
import type { DatabaseAddress } from '../platform/settings/database-url.js';
import { withTimeout } from '../platform/with-timeout.js';
import { isRefusalByServer } from './errors.js';

/** Together these stay under the 2 s within which a caller is promised a 503. */
const SUSPECT_AFTER_MS = 500;
const GREETING_TIMEOUT_MS = 1100;
/** MySQL blocks a host after 100 abandoned handshakes in a row, so the check is slow to give up. */
const REDIAL_AFTER_MS = 15_000;

/**
 * Tells a slow statement from a frozen server. A fixed timeout cannot: short enough to keep a
 * deadline, it would also end a large insert. So while work is slow, this checks that the server
 * still greets a new connection.
 */
export class Watchdog {
  /** A greeting is overdue. Until it comes, nobody should open another connection. */
  silent = false;
  private check: Promise<boolean> | undefined;

  constructor(private readonly address: DatabaseAddress) {}

  /** Settles as `work` does, unless the server stops answering or `limitMs` passes first. */
  guard<T>(work: Promise<T>, limitMs: number): Promise<T> {
    const giveUpAt = performance.now() + limitMs;
    return new Promise((resolve, reject) => {
      let settled = false;
      const look = async (): Promise<void> => {
        const answers = await this.serverAnswers();
        if (settled) return;
        if (!answers) reject(new DatabaseUnavailableError('the server does not answer'));
        else if (performance.now() < giveUpAt) timer.refresh();
        else reject(new DatabaseUnavailableError(`no result after ${limitMs} ms`));
      };
      const timer = setTimeout(() => void look(), SUSPECT_AFTER_MS);
      void work.then(resolve, reject).finally(() => {
        settled = true;
        clearTimeout(timer);
      });
    });
  }

  private async serverAnswers(): Promise<boolean> {
    if (this.silent) return false;
    this.check ??= this.dial().finally(() => {
      this.check = undefined;
      this.silent = false;
    });
    const startedAt = performance.now();
    return withTimeout(GREETING_TIMEOUT_MS, this.check, () => {
      // A timer that fires late means that this process stalled, which says nothing of the server.
      const stalled = performance.now() - startedAt > GREETING_TIMEOUT_MS + SUSPECT_AFTER_MS / 2;
      this.silent ||= !stalled;
      return stalled;
    });
  }

  private async dial(): Promise<boolean> {
    for (;;) {
      try {
        const connection = await createConnection({
          ...this.address,
          connectTimeout: REDIAL_AFTER_MS,
        });
        connection.end().catch(() => connection.destroy());
        return true;
      } catch (error) {
        if ((error as { code?: string }).code !== 'ETIMEDOUT') return isRefusalByServer(error);
      }
    }
  }
}
