import { Injectable } from '@nestjs/common';
import { DomainError } from '../../platform/errors.js';
import { metrics } from '../../platform/metrics.js';
import { Settings } from '../../platform/settings/settings.js';
import { Shutdown } from '../../platform/shutdown.js';

/** Why a caller stops waiting. */
export type Ending = 'over' | 'deadline' | 'hang-up' | 'shutdown';

/** One waiting caller. The first ending counts. */
export class Wait {
  end: (ending: Ending) => void = () => undefined;
  readonly ended = new Promise<Ending>((resolve) => (this.end = resolve));
}

/** Bounds this node's waiting callers, and sees them all answered before it stops. */
@Injectable()
export class WaiterRegistry {
  private readonly seats = new Map<Wait, Promise<unknown>>();
  private readonly perAccount = new Map<string, number>();

  constructor(
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
  ) {}

  assertOpen(): void {
    if (!this.shutdown.stopping) return;
    throw new DomainError('unavailable', 'This node is shutting down. Send the request again.');
  }

  async seat<T>(accountId: string, wait: (seat: Wait) => Promise<T>): Promise<T> {
    this.assertOpen();
    this.assertRoom(accountId);
    const seat = new Wait();
    const answer = wait(seat);
    this.seats.set(seat, answer);
    this.count(accountId, +1);
    try {
      return await answer;
    } finally {
      this.seats.delete(seat);
      this.count(accountId, -1);
    }
  }

  /** Runs before the workers stop, so that under `ROLE=all` the waiters can still be served. */
  async onModuleDestroy(): Promise<void> {
    void this.shutdown.graceOver.then(() => {
      for (const seat of this.seats.keys()) seat.end('shutdown');
    });
    await Promise.allSettled(this.seats.values());
  }

  private assertRoom(accountId: string): void {
    const { maxWaiters, maxBacklog } = this.settings;
    // Many callers can wait for one request, so the backlog alone would let an account fill a node.
    const share = Math.max(maxBacklog, maxWaiters / 2);
    if (this.seats.size < maxWaiters && (this.perAccount.get(accountId) ?? 0) < share) return;
    throw new DomainError(
      'backlog_full',
      'This node has its limit of waiting callers. Try again, or send "Prefer: respond-async".',
    );
  }

  private count(accountId: string, change: number): void {
    metrics.waiters.set(this.seats.size);
    const seats = (this.perAccount.get(accountId) ?? 0) + change;
    if (seats === 0) this.perAccount.delete(accountId);
    else this.perAccount.set(accountId, seats);
  }
}
