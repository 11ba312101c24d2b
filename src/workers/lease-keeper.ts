import { Injectable } from '@nestjs/common';
import { Settings } from '../platform/settings/settings.js';
import { type Lease, segmentKey } from '../segments/segment-group.js';
import { SegmentQueue } from '../segments/segment-queue.js';

/** The reason for aborting a call whose lease this process lost or gives up. */
export class LeaseEnded extends Error {}

/** So a worker can stall for four fifths of a lease, and lose nothing. */
const RENEWALS_A_LEASE = 5;

interface Held extends Lease {
  abort: AbortController;
  renewedAt: number;
}

/** Keeps this process's leases alive, from the claim until the write-back has committed. */
@Injectable()
export class LeaseKeeper {
  private readonly held = new Map<string, Held>();
  private renewing: Promise<void> | undefined;

  constructor(
    private readonly queue: SegmentQueue,
    private readonly settings: Settings,
  ) {}

  /** The controller is aborted if one of the leases ends early. */
  hold(leases: Lease[]): AbortController {
    const abort = new AbortController();
    for (const { requestId, index, token } of leases) {
      const name = segmentKey({ requestId, index });
      this.held.get(name)?.abort.abort(new LeaseEnded());
      this.held.set(name, { requestId, index, token, abort, renewedAt: performance.now() });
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

  /** Costs nothing until some lease is due, and then renews them all in one statement. */
  renewIfDue(): Promise<void> {
    this.renewing ??= this.renew().finally(() => (this.renewing = undefined));
    return this.renewing;
  }

  private async renew(): Promise<void> {
    const { leaseMs } = this.settings;
    const now = performance.now();
    const leases = [...this.held.values()];
    if (leases.every(({ renewedAt }) => now - renewedAt < leaseMs / RENEWALS_A_LEASE)) return;
    for (const lost of await this.queue.renew(leases, leaseMs)) {
      lost.abort.abort(new LeaseEnded());
      this.release(lost);
    }
    for (const lease of leases) lease.renewedAt = now;
  }
}
