/** A claim or a probe that takes longer than this, and than a quarter of a lease, was held up. */
const MIN_STALL_MS = 1000;

/**
 * When the database stalls, every worker's leases run out together. Were they taken over at once,
 * all work in flight would be done twice. So after a stall, the others get time to renew first.
 */
export class StallDetector {
  private progressedAt: number | undefined;
  private holdUntil = 0;

  constructor(private readonly leaseMs: number) {}

  /** True during a stall, and for half a lease after it. */
  get recent(): boolean {
    return this.stalled || performance.now() < this.holdUntil;
  }

  progressed(): void {
    if (this.stalled) this.holdUntil = performance.now() + this.leaseMs / 2;
    this.progressedAt = performance.now();
  }

  private get stalled(): boolean {
    const gapMs = performance.now() - (this.progressedAt ?? Infinity);
    return gapMs > Math.max(this.leaseMs / 4, MIN_STALL_MS);
  }
}
