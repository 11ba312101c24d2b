import { type EngineError, TOO_MANY_REQUESTS } from '../engines/engine.js';
import type { Claimed } from '../segments/claim.js';
import { backoffMs } from './outcome.js';

/** So many refusals in a row are an outage, even if they all come from one account. */
const OUTAGE_STREAK = 50;
/** Repeated refusals say little about the engine, so they pause it only this briefly. */
const REPEATS_PAUSE_MS = 1000;

/**
 * Tells an engine that is down from a text that it always turns away. An outage pauses the engine
 * and uses up no attempts. A bad text uses up its own, and must hold up nobody else.
 */
export class EngineHealth {
  lastError: { code: string; status: number | null; at: number } | undefined;
  private pausedUntil = 0;
  private pauses = 0;
  /** When the latest successful call began. One that began before a refusal proves nothing. */
  private succeededAt = -Infinity;
  /** When a segment was last turned away for the first time. */
  private refusedAt = -Infinity;
  /** Since the last success: the refusals, whose they were, and when the last one is retried. */
  private streak = 0;
  private readonly accounts = new Set<string>();
  private retryAt = 0;

  get paused(): boolean {
    return performance.now() < this.pausedUntil;
  }

  /** How long until the next call, if the engine is paused or has turned away all its work. */
  get waitMs(): number | null {
    const ms = Math.max(this.pausedUntil, this.retryAt) - performance.now();
    return ms > 0 ? ms : null;
  }

  /** Whether, since `time`, other calls have succeeded and no new segment was turned away. */
  healthySince(time: number): boolean {
    return this.succeededAt > time && this.refusedAt < time;
  }

  succeeded(startedAt: number): void {
    this.succeededAt = Math.max(this.succeededAt, startedAt);
    if (!this.paused) this.pauses = 0;
    this.streak = this.retryAt = 0;
    this.accounts.clear();
  }

  failed({ code, status }: EngineError): void {
    this.lastError = { code, status: status ?? null, at: performance.now() };
  }

  /** Notes an `unavailable` answer that is not known to be the segment's fault. */
  refused(error: EngineError, { request, deferrals }: Claimed, retryInMs: number): void {
    const now = performance.now();
    this.retryAt = Math.max(this.retryAt, now + retryInMs);
    this.streak++;
    if (deferrals > 0 && error.status !== TOO_MANY_REQUESTS) {
      if (this.streak % OUTAGE_STREAK === 0) this.pauseFor(REPEATS_PAUSE_MS);
      return;
    }
    this.refusedAt = now;
    this.accounts.add(request.accountId);
    const askedToWait = error.status === TOO_MANY_REQUESTS || error.retryAfterMs !== undefined;
    if (!askedToWait && this.accounts.size < 2 && this.streak < OUTAGE_STREAK) return;
    // The calls that were in flight together fail together, and count as one pause.
    if (!this.paused) this.pauses++;
    this.pauseFor(backoffMs(this.pauses, error));
  }

  private pauseFor(ms: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + ms);
  }
}
