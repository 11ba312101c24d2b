import { Injectable } from '@nestjs/common';
import type { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import { currentCall } from '../../platform/current-call.js';
import { metrics } from '../../platform/metrics.js';
import { SerialTask } from '../../platform/serial-task.js';
import { BorrowedSegments } from '../closing/borrowed-segments.js';
import { Continuer } from '../continuations/continuer.js';
import { RequestRepository } from '../request.repository.js';
import { type Follower, Followers, type Following } from './followers.js';

/** The interval grows with the wait, so polling adds 1% of that or of a usual call, or 10 ms. */
const SHARE_OF_WAIT = 1 / 100;
/** Each waiter is a row of the poll, so past this many the share grows, to three times at most. */
const MANY_WAITERS = 100;
const MIN_POLL_MS = 10;
const MAX_POLL_MS = 500;
/** Other accounts' slow calls raise the usual time, and must not delay a quick request much. */
const MAX_CALL_MS = 5000;
const POLL_LIMIT_MS = 5000;

interface Watch extends Following {
  onOver: () => void;
  startedAt: number;
  callMs: number;
  polledAt: number;
}

/** The node's one poller. However many callers wait, a poll is one lock-free statement. */
@Injectable()
export class FanIn {
  private readonly watches = new Set<Watch>();
  private readonly polling = new SerialTask(FanIn.name, () => this.poll());
  private readonly followers: Followers;
  private timer: NodeJS.Timeout | undefined;
  private nextPollAt = Infinity;

  constructor(
    private readonly database: Database,
    private readonly borrowed: BorrowedSegments,
    private readonly continuer: Continuer,
  ) {
    this.followers = new Followers(database);
  }

  /**
   * Calls `onOver` when the request is closed or has nothing left to run. Returns how to stop.
   * `callMs` is the usual time of a call that it waits for.
   */
  watch(requestId: string, onOver: () => void, follower?: Follower, callMs = 0): () => void {
    const now = performance.now();
    const watch: Watch = {
      requestId,
      onOver,
      follower,
      call: currentCall(),
      startedAt: now,
      callMs: Math.min(callMs, MAX_CALL_MS),
      polledAt: now,
    };
    this.watches.add(watch);
    this.pollIn(this.intervalOf(watch, now));
    return () => {
      this.watches.delete(watch);
      watch.follower = undefined;
    };
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.polling.stop();
    clearTimeout(this.timer);
  }

  private pollIn(delayMs: number): void {
    const at = performance.now() + delayMs;
    if (at >= this.nextPollAt) return;
    clearTimeout(this.timer);
    this.nextPollAt = at;
    this.timer = setTimeout(() => {
      this.nextPollAt = Infinity;
      this.polling.wake();
    }, delayMs);
  }

  private async poll(): Promise<void> {
    const now = performance.now();
    const watches = [...this.watches];
    if (watches.length === 0) return;
    const tick = watches.reduce(
      (ms, watch) => Math.min(ms, this.intervalOf(watch, now)),
      MAX_POLL_MS,
    );
    this.pollIn(tick);
    // A new waiter makes polls frequent. An old one is in a poll only if the next would be too late.
    const due = watches.filter(
      (watch) => now + tick >= watch.polledAt + this.intervalOf(watch, now),
    );
    for (const watch of due) watch.polledAt = now;
    metrics.polls.inc();
    await this.database.run((db) => this.check(db, due), { limitMs: POLL_LIMIT_MS });
  }

  private async check(db: Connection, due: Watch[]): Promise<void> {
    const found = await new RequestRepository(db).findRunning(
      due.map(({ requestId }) => requestId),
    );
    for (const { id, borrowing, continues } of found) {
      if (borrowing) this.borrowed.resolveSoon(id);
      if (continues) this.continuer.lookSoon(id);
    }
    const running = new Set(found.map(({ id }) => id));
    for (const watch of due) if (!running.has(watch.requestId)) watch.onOver();

    this.followers.feed(due.filter(({ requestId }) => running.has(requestId)));
  }

  private intervalOf({ startedAt, callMs }: Watch, now: number): number {
    const share = SHARE_OF_WAIT * Math.min(Math.max(this.watches.size / MANY_WAITERS, 1), 3);
    const waitMs = Math.max(now - startedAt, callMs);
    return Math.min(Math.max(waitMs * share, MIN_POLL_MS), MAX_POLL_MS);
  }
}
