import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { Database } from '../../database/database.js';
import { metrics } from '../../platform/metrics.js';
import { SerialTask } from '../../platform/serial-task.js';
import { readEnded, type SegmentRow } from '../../segments/read-segments.js';
import { IS_OVER } from '../closing/request-closer.js';

/** A waiter is polled at a share of its age, so polling adds under 2% to a wait at worst. */
const SHARE_OF_AGE = 1 / 64;
const MIN_POLL_MS = 10;
const MAX_POLL_MS = 500;
const POLL_LIMIT_MS = 5000;
const SEGMENTS_A_POLL = 250;

/** A waiter that also wants each segment as it ends. */
export interface Follower {
  /** The indexes that it lacks; none while its reader is behind. */
  wanted(): [number, number][];
  take(segment: SegmentRow): void;
}

interface Watch {
  requestId: string;
  onOver: () => void;
  follower: Follower | undefined;
  startedAt: number;
  polledAt: number;
}

/** The node's one poller. However many callers wait, a poll is one lock-free statement. */
@Injectable()
export class FanIn {
  private readonly watches = new Set<Watch>();
  private readonly polling = new SerialTask(FanIn.name, () => this.poll());
  private timer: NodeJS.Timeout | undefined;
  private nextPollAt = Infinity;

  constructor(private readonly database: Database) {}

  /** Calls `onOver` when the request is closed or has nothing left to run. Returns how to stop. */
  watch(requestId: string, onOver: () => void, follower?: Follower): () => void {
    const now = performance.now();
    const watch = { requestId, onOver, follower, startedAt: now, polledAt: now };
    this.watches.add(watch);
    this.pollIn(MIN_POLL_MS);
    return () => this.watches.delete(watch);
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
    const youngest = watches.at(-1);
    if (youngest === undefined) return;
    const tick = intervalOf(youngest, now);
    this.pollIn(tick);
    // An old waiter sits out the polls that a young one causes, until the next would be too late.
    const due = watches.filter((watch) => now + tick >= watch.polledAt + intervalOf(watch, now));
    for (const watch of due) watch.polledAt = now;
    metrics.polls.inc();
    await this.database.run((db) => this.look(db, due), { limitMs: POLL_LIMIT_MS });
  }

  private async look(db: EntityManager, due: Watch[]): Promise<void> {
    const rows = await db.query<{ id: string }[]>(
      `SELECT id FROM requests r FORCE INDEX (PRIMARY) WHERE id IN (?) AND NOT ${IS_OVER}`,
      [due.map(({ requestId }) => requestId)],
    );
    const running = new Set(rows.map(({ id }) => id));
    for (const watch of due) if (!running.has(watch.requestId)) watch.onOver();

    const wishes = due
      .filter(({ requestId, follower }) => follower && running.has(requestId))
      .map((watch) => ({ watch, requestId: watch.requestId, runs: watch.follower?.wanted() ?? [] }))
      .filter(({ runs }) => runs.length > 0);
    if (wishes.length === 0) return;
    for (const segment of await readEnded(db, wishes, SEGMENTS_A_POLL)) {
      const watch = wishes[Number(segment.wish)]?.watch;
      if (watch && this.watches.has(watch)) watch.follower?.take(segment);
    }
  }
}

function intervalOf({ startedAt }: Watch, now: number): number {
  return Math.min(Math.max((now - startedAt) * SHARE_OF_AGE, MIN_POLL_MS), MAX_POLL_MS);
}
