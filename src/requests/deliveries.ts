import { Injectable, Logger } from '@nestjs/common';
import type { Response } from 'express';
import { Database, type Written } from '../database/database.js';
import { retryWhileUnavailable } from '../database/retry-while-unavailable.js';
import { Settings } from '../platform/settings/settings.js';
import { withTimeout } from '../platform/with-timeout.js';
import { RequestCloser } from './closing/request-closer.js';

const GIVE_UP_MS = 60_000;
/** How long a call waits for the bookkeeping of those before it. */
const CATCH_UP_MS = 2000;

/** Notes a closed request that the answer is made of. */
export type Include = (requestId: string) => void;

/** Writes the answers of requests under the `delivered` policy, and records how that went. */
@Injectable()
export class Deliveries {
  private readonly logger = new Logger(Deliveries.name);
  private readonly calls = new Set<Promise<void>>();
  private readonly marks = new Set<Promise<void>>();
  /** For each account, its calls that ended without an answer and may still hold quota. */
  private readonly undelivered = new Map<string, Promise<unknown>>();

  constructor(
    private readonly database: Database,
    private readonly closer: RequestCloser,
    private readonly settings: Settings,
  ) {}

  /** Bills all the included requests if the whole answer is written, and otherwise none. */
  async deliver(
    accountId: string,
    response: Response,
    answer: (include: Include) => Promise<object>,
  ): Promise<void> {
    const ids: string[] = [];
    // A client that timed out resends at once, and must not be refused for its own last try.
    const writing = briefly(this.undelivered.get(accountId))
      .then(() => answer((id) => ids.push(id)))
      // A reader who stalled until settlement would get the answer for free.
      .then((body) => writeWhole(response, body, this.settings.retentionMs / 2));
    const call = writing.catch(() => false).then((written) => this.book(accountId, ids, written));
    void keptIn(this.calls, call);
    response.once('close', () => {
      if (!response.writableEnded || response.statusCode !== 200) this.holdUp(accountId, call);
    });
    await writing;
  }

  /** Resolves once the answers that this node has written count as usage. */
  caughtUp(): Promise<unknown> {
    return briefly(Promise.allSettled(this.marks));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.allSettled(this.calls);
  }

  private holdUp(accountId: string, call: Promise<void>): void {
    const booked = Promise.allSettled([this.undelivered.get(accountId), call]).then(() => {
      if (this.undelivered.get(accountId) === booked) this.undelivered.delete(accountId);
    });
    this.undelivered.set(accountId, booked);
  }

  /** Never throws, since the caller has had its answer. */
  private async book(accountId: string, ids: string[], written: boolean): Promise<void> {
    if (ids.length === 0) return;
    await (written ? keptIn(this.marks, this.mark(ids)) : this.forgo(accountId, ids));
  }

  private async mark(requestIds: string[]): Promise<void> {
    try {
      const marked = await retryWhileUnavailable(performance.now() + GIVE_UP_MS, () =>
        this.set('delivered = TRUE', requestIds),
      );
      if (marked < requestIds.length) throw new Error('it was settled first');
    } catch (error) {
      this.logger.warn('an answer may go unbilled', { requestIds, cause: String(error) });
    }
  }

  /** A request that is all done counts as swept, and would hold its quota until settlement. */
  private async forgo(accountId: string, requestIds: string[]): Promise<void> {
    try {
      await this.set('swept = FALSE', requestIds);
      await this.closer.catchUp(accountId);
    } catch (error) {
      this.logger.warn('quota stays held until settlement', { requestIds, cause: String(error) });
    }
  }

  private async set(assignment: string, ids: string[]): Promise<number> {
    const { affectedRows } = await this.database.query<Written>(
      `UPDATE requests FORCE INDEX (PRIMARY) SET ${assignment} WHERE id IN (?)`,
      [ids],
    );
    return affectedRows;
  }
}

async function briefly(work: Promise<unknown> | undefined): Promise<unknown> {
  return work && withTimeout(CATCH_UP_MS, work, () => undefined);
}

function keptIn(pending: Set<Promise<void>>, work: Promise<void>): Promise<void> {
  pending.add(work);
  return work.finally(() => pending.delete(work));
}

/** Whether every byte was handed to a connection that the caller had not closed. */
function writeWhole(response: Response, body: object, limitMs: number): Promise<boolean> {
  const { socket } = response.req;
  if (!socket.writable) return Promise.resolve(false);
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      socket.off('close', end);
      // Node reports a write that failed as finished too.
      resolve(!socket.destroyed && socket.errored === null);
    };
    const timer = setTimeout(() => socket.destroy(), limitMs);
    socket.once('close', end);
    response.prependOnceListener('finish', end).status(200).json(body);
  });
}
