import { Injectable, Logger } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { EngineError, TOO_MANY_REQUESTS } from '../engines/engine.js';
import { metrics } from '../platform/metrics.js';
import { Settings } from '../platform/settings/settings.js';
import type { ClaimedCall } from '../segments/claim.js';
import type { Done, Outcome } from '../segments/write-back.js';
import { callEngine } from './call-engine.js';
import { EngineSlots } from './engine-slots.js';
import { Hedging } from './hedging.js';
import { LeaseEnded, LeaseKeeper } from './lease-keeper.js';
import { asEngineError, deferral, failedAttempt, HAND_BACK, inHalves } from './outcome.js';
import { WriteBacks } from './write-backs.js';

/** The reason for aborting a call whose twin answered first. */
class Overtaken extends Error {}

/** A result for each segment of a call, or one outcome for them all. */
type Ending = Done[] | Exclude<Outcome, Done>;

/** Takes the claimed segments of one call through the engine and their write-back. */
@Injectable()
export class SegmentRunner {
  private readonly logger = new Logger(SegmentRunner.name);

  constructor(
    private readonly leases: LeaseKeeper,
    private readonly writeBacks: WriteBacks,
    private readonly settings: Settings,
  ) {}

  /** The slot is free as soon as the engine is; the leases are kept until the outcome is stored. */
  async run(call: ClaimedCall, slots: EngineSlots, onSlotFree: () => void): Promise<void> {
    const lease = this.leases.hold(call.segments);
    const ending = await (slots.hedging
      ? this.callHedged(call, slots, lease, slots.hedging)
      : this.call(call, slots, lease));
    const written = call.segments.map(({ requestId, index, token }, at) => {
      const outcome = Array.isArray(ending) ? (ending[at] as Done) : ending;
      return this.writeBacks.add({ requestId, index, token, outcome });
    });
    onSlotFree();
    for (const one of written) await one;
    for (const segment of call.segments) this.leases.release(segment);
  }

  /** Takes the first result of two calls under one lease. If both fail, the first call counts. */
  private async callHedged(
    claimed: ClaimedCall,
    slots: EngineSlots,
    lease: AbortController,
    hedging: Hedging,
  ): Promise<Ending> {
    const aborts = [new AbortController(), new AbortController()] as const;
    const abortBoth = (reason: unknown): void => aborts.forEach((abort) => abort.abort(reason));
    lease.signal.addEventListener('abort', () => abortBoth(lease.signal.reason));
    const call = async (abort: AbortController): Promise<Ending> => {
      const ending = await this.call(claimed, slots, abort);
      if (Array.isArray(ending)) abortBoth(new Overtaken());
      return ending;
    };
    let second: Promise<Ending> | undefined;
    const hedgeable = {
      requestId: claimed.request.id,
      characters: claimed.segments.reduce((sum, { source }) => sum + source.length, 0),
      startedAt: performance.now(),
      hedge: () => void (second = call(aborts[1])),
    };
    hedging.started(hedgeable);
    const first = await call(aborts[0]);
    hedging.inFlight.delete(hedgeable);
    const results = [first, await second].find((ending) => Array.isArray(ending));
    if (results) hedging.succeeded(hedgeable);
    return results ?? first;
  }

  /** One call, in one slot and under one permit. */
  private async call(
    call: ClaimedCall,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Ending> {
    slots.busy++;
    const permittedAt = performance.now() + slots.permits.take();
    const booking = slots.tokens && (await slots.tokens.book(call).catch(() => null));
    const waitMs = Math.max(permittedAt, booking?.startAt ?? 0) - performance.now();
    if (waitMs > 0) await sleep(waitMs, null, { signal: abort.signal }).catch(() => null);
    const startedAt = performance.now();
    const skipped = slots.health.paused || abort.signal.aborted || booking === null;
    const ending = skipped ? HAND_BACK : await this.attempt(call, slots, abort);
    const ms = performance.now() - startedAt;
    const outcome = Array.isArray(ending) ? 'done' : ending.kind;
    slots.busy--;
    if (booking && Array.isArray(ending)) slots.tokens?.correct(booking, ending);
    if (outcome !== 'retry') slots.rate.finished(call.segments.length, ms);
    metrics.engineTime.observe({ engine: slots.engine, outcome }, ms / 1000);
    return ending;
  }

  private async attempt(
    call: ClaimedCall,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Ending> {
    const { health, permits, engine } = slots;
    const [{ requestId, index, attempt, deferredAt }] = call.segments;
    const about = { requestId, index, attempt, engine, segments: call.segments.length };
    const startedAt = performance.now();
    // Asked before the call too: successes during it could mean that an outage has just ended.
    const suspect = deferredAt !== undefined && health.healthySince(deferredAt);
    try {
      const results = await callEngine(slots.open, call, abort, this.settings);
      health.succeeded(startedAt);
      permits.record({ startedAt });
      this.logger.debug('segment done', about);
      return results;
    } catch (thrown) {
      if (thrown instanceof LeaseEnded) this.logger.warn('ended a call with its lease', about);
      if (thrown instanceof LeaseEnded || thrown instanceof Overtaken) return HAND_BACK;
      const error = asEngineError(thrown);

      const { code, status, kind } = error;
      if (status === TOO_MANY_REQUESTS && kind === 'unavailable')
        permits.record({ startedAt, refusal: error });
      // The message may quote the user's text; the code does not.
      if (!health.paused) this.logger.warn('engine call failed', { ...about, code, status });
      return this.failure(error, call, slots, suspect && health.healthySince(deferredAt));
    }
  }

  private failure(
    error: EngineError,
    { segments }: ClaimedCall,
    slots: EngineSlots,
    othersSucceed: boolean,
  ): Ending {
    const [first] = segments;
    const limited = error.status === TOO_MANY_REQUESTS;
    slots.health.failed(error);
    const enginesFault = error.kind === 'unavailable' && (limited || !othersSucceed);
    const outcome = enginesFault
      ? deferral(error, first)
      : segments.length > 1
        ? inHalves(segments.length)
        : failedAttempt(error, first, this.settings.maxAttempts);
    if (outcome.kind === 'retry') {
      metrics.retries.inc({ engine: slots.engine });
      if (enginesFault) slots.health.refused(error, first, outcome.delayMs);
    }
    return outcome;
  }
}
