import { Injectable, Logger } from '@nestjs/common';
import { metrics } from '../platform/metrics.js';
import { Settings } from '../platform/settings/settings.js';
import type { Claimed } from '../segments/claim.js';
import type { Outcome } from '../segments/write-back.js';
import { callEngine } from './call-engine.js';
import { LeaseEnded, LeaseKeeper } from './lease-keeper.js';
import { asEngineError, HAND_BACK, outcomeOf } from './outcome.js';
import type { Slots } from './slots.js';
import { WriteBacks } from './write-backs.js';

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
  async run(segment: Claimed, slots: Slots, onSlotFree: () => void): Promise<void> {
    const abort = this.leases.hold(segment);
    const stopClock = metrics.engineTime.startTimer({ engine: slots.engine });
    slots.busy++;
    const outcome = slots.paused ? HAND_BACK : await this.attempt(segment, slots, abort);
    slots.busy--;
    stopClock({ outcome: outcome.kind });
    const { requestId, index, token } = segment;
    const written = this.writeBacks.add({ requestId, index, token, outcome });
    onSlotFree();
    await written;
    this.leases.release(segment);
  }

  private async attempt(segment: Claimed, slots: Slots, abort: AbortController): Promise<Outcome> {
    const { segmentTimeoutMs, maxAttempts } = this.settings;
    const { requestId, index, attempt } = segment;
    const about = { requestId, index, attempt, engine: slots.engine };
    try {
      const answer = await callEngine(slots.open.engine, segment, abort, segmentTimeoutMs);
      slots.answered();
      this.logger.debug('segment done', about);
      return { kind: 'done', ...answer };
    } catch (thrown) {
      if (thrown instanceof LeaseEnded) {
        this.logger.warn('ended a call with its lease', about);
        return HAND_BACK;
      }
      const error = asEngineError(thrown);
      // The message may quote the user's text; the code does not.
      if (!slots.paused) this.logger.warn('engine call failed', { ...about, code: error.code });
      if (error.kind === 'unavailable') slots.pause(error);
      const outcome = outcomeOf(error, attempt, maxAttempts);
      if (outcome.kind === 'retry') metrics.retries.inc({ engine: slots.engine });
      return outcome;
    }
  }
}
