import { Injectable, Logger } from '@nestjs/common';
import type { Response } from 'express';
import { Database } from '../database/database.js';
import { retryWhileUnavailable } from '../database/retry-while-unavailable.js';
import { holdMemory } from '../platform/http/memory-budget.js';
import { clockStart } from '../platform/http/read-body.js';
import { Settings } from '../platform/settings/settings.js';
import { withTimeout } from '../platform/with-timeout.js';
import { RequestCloser } from '../requests/closing/request-closer.js';
import { waiterOn } from '../requests/http/waiter-on.js';
import { settledWhileReading, type Answer } from '../requests/reading/answer.js';
import type { Waiter } from '../requests/requests.service.js';
import { writeAll } from '../requests/http/send-answer.js';
import { setFileHeaders } from '../requests/http/send-file.js';
import { ResultFile } from '../requests/reading/result-file.js';

const GIVE_UP_MS = 60_000;
const DOWNLOAD_MS = 600_000;
/** How long a call waits for the bookkeeping of those before it. */
const CATCH_UP_MS = 2000;

/** One answer on its way to a caller. */
export interface Delivery extends Waiter {
  /** On this process's monotonic clock. */
  deadline: number;
  /** Notes a closed request that the answer is made of, and counts it against the node's memory. */
  include(answer: Answer): void;
}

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
    answer: (delivery: Delivery) => Promise<object>,
  ): Promise<void> {
    const ids: string[] = [];
    const deadline = clockStart(response.req) + this.settings.compatDeadlineMs;
    const include = ({ summary, size }: Answer): void => {
      ids.push(summary.id);
      holdMemory(response.req, size);
    };
    // A client that timed out resends at once, and must not be refused for its own last try.
    const writing = waitBriefly(this.undelivered.get(accountId))
      .then(() => answer({ ...waiterOn(response), deadline, include }))
      // A reader who stalled until settlement would get the answer for free.
      .then((body) =>
        writeWhole(response, this.settings.retentionMs / 2, () => response.status(200).json(body)),
      );
    const call = writing.catch(() => false).then((written) => this.record(accountId, ids, written));
    void track(this.calls, call);
    response.once('close', () => {
      if (!response.writableEnded || response.statusCode !== 200)
        this.delayNextCalls(accountId, call);
    });
    await writing;
  }

  /** Bills a file if all of it is written, and then has it deleted. Otherwise it can be fetched again. */
  async deliverFile(answer: Answer, file: ResultFile, response: Response): Promise<void> {
    const { id } = answer.summary;
    const kept = await this.database.run((db) => db.requests.keepReadable(id, 2 * DOWNLOAD_MS));
    if (!kept) throw settledWhileReading();
    setFileHeaders(response, file, id + file.extension);
    const write = (): Promise<unknown> =>
      writeAll(response, file.chunks).then(
        () => response.end(),
        () => response.destroy(),
      );
    const call = writeWhole(response, DOWNLOAD_MS, write).then(async (written) => {
      if (!written) return;
      await track(this.marks, this.markDelivered([id]));
      // If this fails, the file goes at the end of its retention.
      await this.database.run((db) => db.requests.settleSoon(id)).catch(() => undefined);
    });
    await track(this.calls, call);
  }

  /** For an answer that is known to have arrived. */
  async billNow({ summary }: Answer): Promise<void> {
    const marked = await this.database.run((db) => db.requests.markDelivered([summary.id]));
    if (marked === 0) throw settledWhileReading();
  }

  /** Resolves once the answers that this node has written count as usage. */
  caughtUp(): Promise<unknown> {
    return waitBriefly(Promise.allSettled(this.marks));
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.allSettled(this.calls);
  }

  private delayNextCalls(accountId: string, call: Promise<void>): void {
    const recorded = Promise.allSettled([this.undelivered.get(accountId), call]).then(() => {
      if (this.undelivered.get(accountId) === recorded) this.undelivered.delete(accountId);
    });
    this.undelivered.set(accountId, recorded);
  }

  /** Never throws, since the caller has had its answer. */
  private async record(accountId: string, ids: string[], written: boolean): Promise<void> {
    if (ids.length === 0) return;
    await (written
      ? track(this.marks, this.markDelivered(ids))
      : this.markUndelivered(accountId, ids));
  }

  private async markDelivered(requestIds: string[]): Promise<void> {
    try {
      const marked = await retryWhileUnavailable(performance.now() + GIVE_UP_MS, () =>
        this.database.run((db) => db.requests.markDelivered(requestIds)),
      );
      if (marked < requestIds.length) throw new Error('it was settled first');
    } catch (error) {
      this.logger.warn('an answer may go unbilled', { requestIds, cause: String(error) });
    }
  }

  private async markUndelivered(accountId: string, requestIds: string[]): Promise<void> {
    try {
      await this.database.run((db) => db.requests.markUndelivered(requestIds));
      await this.closer.catchUp(accountId);
    } catch (error) {
      this.logger.warn('quota stays held until settlement', { requestIds, cause: String(error) });
    }
  }
}

async function waitBriefly(work: Promise<unknown> | undefined): Promise<unknown> {
  return work && withTimeout(CATCH_UP_MS, work, () => undefined);
}

function track(pending: Set<Promise<void>>, work: Promise<void>): Promise<void> {
  pending.add(work);
  return work.finally(() => pending.delete(work));
}

/** Whether every byte was handed to a connection that the caller had not closed. */
function writeWhole(response: Response, limitMs: number, write: () => unknown): Promise<boolean> {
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
    response.prependOnceListener('finish', end);
    write();
  });
}
