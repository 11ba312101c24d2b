import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { chunksOf } from '../database/chunks.js';
import { PROCESS_NAME } from '../platform/process-name.js';
import { Settings } from '../platform/settings/settings.js';
import { type Lease, segmentKey } from '../segments/segment-group.js';
import { SegmentQueue } from '../segments/segment-queue.js';

/** The reason for aborting a call whose lease this process lost or gives up. */
export class LeaseEnded extends Error {}

/** So a worker can stall for four fifths of `LEASE_MS`, and lose nothing. */
const BEATS_A_LEASE = 5;
/** A renewed lease lasts this many times `LEASE_MS`, unless the heartbeat stops. */
const RENEWED_LEASES = 10;

interface Held extends Lease {
  abort: AbortController;
  claimedAt: number;
  renewAt: number;
}

/**
 * Keeps this process's leases alive, from the claim until the write-back has committed. A claim's
 * lease is short, so one whose reply was lost soon runs out. Its first renewal makes it long, and
 * ties it to the process's heartbeat.
 */
@Injectable()
export class LeaseKeeper {
  /** A restart in a container keeps the name, and must not keep the old leases alive. */
  private readonly ownerId = `${PROCESS_NAME}/${randomBytes(4).toString('hex')}`;
  /** The oldest first. */
  private readonly held = new Map<string, Held>();
  private renewing: Promise<void> | undefined;
  private beatAt = -Infinity;

  constructor(
    private readonly queue: SegmentQueue,
    private readonly settings: Settings,
  ) {}

  /** The controller is aborted if one of the leases ends early. */
  hold(leases: Lease[]): AbortController {
    const abort = new AbortController();
    const now = performance.now();
    for (const { requestId, index, token } of leases) {
      const name = segmentKey({ requestId, index });
      this.held.get(name)?.abort.abort(new LeaseEnded());
      this.held.delete(name);
      this.held.set(name, { requestId, index, token, abort, claimedAt: now, renewAt: now });
    }
    return abort;
  }

  release(lease: Lease): void {
    const name = segmentKey(lease);
    if (this.held.get(name)?.token === lease.token) this.held.delete(name);
  }

  giveUpAll(): void {
    for (const { abort } of this.held.values()) abort.abort(new LeaseEnded());
  }

  /** Half a lease has passed without a renewal. */
  get areAtRisk(): boolean {
    return this.unrenewedMs >= this.settings.leaseMs / 2;
  }

  /** Costs nothing while all calls are quick. */
  async renewIfDue(): Promise<void> {
    if (this.unrenewedMs < this.settings.leaseMs / BEATS_A_LEASE) return;
    await (this.renewing ??= this.renew().finally(() => (this.renewing = undefined)));
  }

  private get unrenewedMs(): number {
    const [oldest] = this.held.values();
    return performance.now() - Math.max(oldest?.claimedAt ?? Infinity, this.beatAt);
  }

  private async renew(): Promise<void> {
    const { leaseMs } = this.settings;
    const startedAt = performance.now();
    await this.queue.beat(this.ownerId, leaseMs);
    // If the last beat ran out, another process may have ended any of the leases.
    const lapsed = performance.now() - this.beatAt >= leaseMs;
    const due = [...this.held.values()].filter(({ renewAt }) => lapsed || renewAt <= startedAt);
    // A renewal can wait for a locked row, and all the other leases depend on the heartbeat.
    const beating = setInterval(
      () => void this.queue.beat(this.ownerId, leaseMs).catch(() => undefined),
      leaseMs / 2,
    );
    await this.extend(due).finally(() => clearInterval(beating));
    this.beatAt = startedAt;
  }

  private async extend(due: Held[]): Promise<void> {
    const { leaseMs } = this.settings;
    const longMs = RENEWED_LEASES * leaseMs;
    const renewAt = performance.now() + longMs - 2 * leaseMs;
    for (const leases of chunksOf(due, () => 0)) {
      for (const lost of await this.queue.renew(leases, longMs, this.ownerId)) {
        lost.abort.abort(new LeaseEnded());
        this.release(lost);
      }
      for (const lease of leases) lease.renewAt = renewAt;
    }
  }
}
