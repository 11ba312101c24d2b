import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { EngineError, TOO_MANY_REQUESTS } from '../engines/engine.js';
import { metrics } from '../platform/metrics.js';
import { Settings } from '../platform/settings/settings.js';
import type { Claimed } from '../segments/claim.js';
import type { Outcome } from '../segments/write-back.js';
import { callEngine } from './call-engine.js';
import { EngineSlots } from './engine-slots.js';
import { Hedging } from './hedging.js';
import { LeaseEnded, LeaseKeeper } from './lease-keeper.js';
import { asEngineError, deferral, failedAttempt, HAND_BACK } from './outcome.js';
import { WriteBacks } from './write-backs.js';

/** The reason for aborting a call whose twin answered first. */
class Overtaken extends Error {}

/** Takes one claimed segment through its engine call and its write-back. */
@Injectable()
export class SegmentRunner {
  private readonly logger = new Logger(SegmentRunner.name);

  constructor(
    private readonly leases: LeaseKeeper,
    private readonly writeBacks: WriteBacks,
    private readonly settings: Settings,
  ) {}

  /** The slot is free as soon as the engine is; the lease is kept until the outcome is stored. */
  async run(segment: Claimed, slots: EngineSlots, onSlotFree: () => void): Promise<void> {
    const lease = this.leases.hold(segment);
    const outcome = await (slots.hedging
      ? this.callHedged(segment, slots, lease, slots.hedging)
      : this.call(segment, slots, lease));
    const { requestId, index, token } = segment;
    const written = this.writeBacks.add({ requestId, index, token, outcome });
    onSlotFree();
    await written;
    this.leases.release(segment);
  }

  /** Takes the first result of two calls under one lease. If both fail, the first call counts. */
  private async callHedged(
    segment: Claimed,
    slots: EngineSlots,
    lease: AbortController,
    hedging: Hedging,
  ): Promise<Outcome> {
    const aborts = [new AbortController(), new AbortController()] as const;
    const abortBoth = (reason: unknown): void => aborts.forEach((abort) => abort.abort(reason));
    lease.signal.addEventListener('abort', () => abortBoth(lease.signal.reason));
    const call = async (abort: AbortController): Promise<Outcome> => {
      const outcome = await this.call(segment, slots, abort);
      if (outcome.kind === 'done') abortBoth(new Overtaken());
      return outcome;
    };
    let second: Promise<Outcome> | undefined;
    const hedgeable = {
      segment,
      startedAt: performance.now(),
      hedge: () => void (second = call(aborts[1])),
    };
    hedging.started(hedgeable);
    const first = await call(aborts[0]);
    hedging.inFlight.delete(hedgeable);
    const result = [first, await second].find((outcome) => outcome?.kind === 'done');
    if (result) hedging.succeeded(hedgeable);
    return result ?? first;
  }

  /** One call, in one slot and under one permit. */
  private async call(
    segment: Claimed,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Outcome> {
    slots.busy++;
    const waitMs = slots.permits.take();
    if (waitMs > 0) await sleep(waitMs);
    const startedAt = performance.now();
    const skipped = slots.health.paused || abort.signal.aborted;
    const outcome = skipped ? HAND_BACK : await this.attempt(segment, slots, abort);
    const ms = performance.now() - startedAt;
    slots.busy--;
    if (outcome.kind !== 'retry') slots.rate.finished(ms);
    metrics.engineTime.observe({ engine: slots.engine, outcome: outcome.kind }, ms / 1000);
    return outcome;
  }

  private async attempt(
    segment: Claimed,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Outcome> {
    const { health, permits, engine } = slots;
    const { requestId, index, attempt, deferredAt } = segment;
    const about = { requestId, index, attempt, engine };
    const startedAt = performance.now();
    // Asked before the call too: successes during it could mean that an outage has just ended.
    const suspect = deferredAt !== undefined && health.healthySince(deferredAt);
    try {
      const answer = await callEngine(
        slots.open.engine,
        segment,
        abort,
        this.settings.segmentTimeoutMs,
      );
      health.succeeded(startedAt);
      permits.record({ startedAt });
      this.logger.debug('segment done', about);
      return { kind: 'done', ...answer };
    } catch (thrown) {
      if (thrown instanceof LeaseEnded) this.logger.warn('ended a call with its lease', about);
      if (thrown instanceof LeaseEnded || thrown instanceof Overtaken) return HAND_BACK;
      const error = asEngineError(thrown);
      if (error.status === TOO_MANY_REQUESTS) permits.record({ startedAt, refusal: error });
      // The message may quote the user's text; the code does not.
      if (!health.paused)
        this.logger.warn('engine call failed', {
          ...about,
          code: error.code,
          status: error.status,
        });
      return this.failure(error, segment, slots, suspect && health.healthySince(deferredAt));
    }
  }

  private failure(
    error: EngineError,
    segment: Claimed,
    slots: EngineSlots,
    othersSucceed: boolean,
  ): Outcome {
    const limited = error.status === TOO_MANY_REQUESTS;
    slots.health.failed(error);
    const enginesFault = error.kind === 'unavailable' && (limited || !othersSucceed);
    const outcome = enginesFault
      ? deferral(error, segment)
      : failedAttempt(error, segment, this.settings.maxAttempts);
    if (outcome.kind === 'retry') {
      metrics.retries.inc({ engine: slots.engine });
      if (enginesFault) slots.health.refused(error, segment, outcome.delayMs);
    }
    return outcome;
  }
}
