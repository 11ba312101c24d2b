import { Injectable, Logger } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { guessUsage } from '../billing/costs/guess-usage.js';
import { countCharacters } from '../documents/characters.js';
import { plainText } from '../documents/marks.js';
import { EngineError, type TokenUsage, TOO_MANY_REQUESTS } from '../engines/engine.js';
import { sumTokens } from '../engines/tokens.js';
import { metrics } from '../platform/metrics.js';
import { Settings } from '../platform/settings/settings.js';
import type { Claimed, ClaimedCall } from '../segments/claim.js';
import type { Done, Outcome, Retry } from '../segments/write-back.js';
import { AnswerChecker } from './answer-checker.js';
import { applyTerms } from './apply-terms.js';
import { type Answered, callEngine } from './call-engine.js';
import { overheadOf } from './call-overhead.js';
import { EngineSlots } from './engine-slots.js';
import { LeaseEnded, LeaseKeeper } from './lease-keeper.js';
import { asEngineError, deferral, failedAttempt, HAND_BACK, inHalves } from './outcome.js';
import { OverheadMeter } from './overhead-meter.js';
import { Hedging } from './pacing/hedging.js';
import { UpstreamMeter } from './upstream-meter.js';
import { ChargedWriteBacks, PlainWriteBacks } from './write-backs.js';

/** The reason for aborting a call whose twin answered first. */
class Overtaken extends Error {
  constructor(readonly usage: TokenUsage) {
    super();
  }
}

interface Ending {
  /** An outcome for each segment of a call that was answered, or one for them all. */
  outcome: Outcome[] | Exclude<Outcome, Done>;
  /** What the engine answered, whether or not it was all accepted. */
  results?: Done[];
  /** The characters that the engine read or wrote for the account, and that are not billed. */
  overhead: number;
}

/** This close to its request's deadline, an outcome waits for no other. */
const NEAR_DEADLINE_MS = 1000;

const HANDED_BACK: Ending = { outcome: HAND_BACK, overhead: 0 };
const lengthOf = ({ segments }: ClaimedCall): number =>
  segments.reduce((sum, { source }) => sum + source.length, 0);
const isDone = (ending?: Ending): boolean => Array.isArray(ending?.outcome);

/** Takes the claimed segments of one call through the engine and their write-back. */
@Injectable()
export class SegmentRunner {
  private readonly logger = new Logger(SegmentRunner.name);
  private readonly callsByRequest = new Map<string, number>();

  constructor(
    private readonly leases: LeaseKeeper,
    private readonly writeBacks: PlainWriteBacks,
    private readonly chargedWriteBacks: ChargedWriteBacks,
    private readonly upstream: UpstreamMeter,
    private readonly overhead: OverheadMeter,
    private readonly answers: AnswerChecker,
    private readonly settings: Settings,
  ) {}

  /** The slot is free as soon as the engine is; the leases are kept until the outcome is stored. */
  async run(call: ClaimedCall, slots: EngineSlots, onSlotFree: () => void): Promise<void> {
    const lease = this.leases.hold(call.segments);
    const hurryAt = performance.now() + Number(call.request.leftMs) - NEAR_DEADLINE_MS;
    this.countCall(call.request.id, 1);
    const { outcome, overhead } = await (slots.hedging
      ? this.callHedged(call, slots, lease, slots.hedging)
      : this.call(call, slots, lease));
    if (overhead > 0) {
      const counted = this.overhead.add(call.request, overhead);
      onSlotFree();
      await counted;
    }
    // A caller may be waiting for this outcome alone.
    const isLast = this.countCall(call.request.id, -1) === 0;
    const gatherMs = isLast || performance.now() > hurryAt ? 0 : slots.gatherMs;
    const isCharged = call.request.isMetered && Array.isArray(outcome);
    const writeBacks = isCharged ? this.chargedWriteBacks : this.writeBacks;
    const written = call.segments.map(({ requestId, index, token }, at) => {
      const own = Array.isArray(outcome) ? (outcome[at] as Outcome) : outcome;
      return writeBacks.add({ requestId, index, token, outcome: own }, gatherMs);
    });
    onSlotFree();
    for (const one of written) await one;
    for (const segment of call.segments) this.leases.release(segment);
  }

  /** Returns how many calls of the request this process now runs. */
  private countCall(requestId: string, change: number): number {
    const calls = (this.callsByRequest.get(requestId) ?? 0) + change;
    if (calls === 0) this.callsByRequest.delete(requestId);
    else this.callsByRequest.set(requestId, calls);
    return calls;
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
      if (ending.results) abortBoth(new Overtaken(sumTokens(ending.results)));
      return ending;
    };
    let second: Promise<Ending> | undefined;
    const hedgeable = {
      requestId: claimed.request.id,
      accountId: claimed.request.accountId,
      characters: lengthOf(claimed),
      startedAt: performance.now(),
      hedge: () => void (second = call(aborts[1])),
    };
    hedging.started(hedgeable);
    const first = await call(aborts[0]);
    hedging.inFlight.delete(hedgeable);
    const results = [first, await second].find(isDone);
    if (results) hedging.succeeded(hedgeable);
    return results ?? first;
  }

  /** One call, in one slot and under one permit. */
  private async call(
    call: ClaimedCall,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Ending> {
    const { accountId } = call.request;
    const freeSlot = slots.shares.take(accountId, call.segments.length, lengthOf(call));
    const permittedAt = performance.now() + slots.permits.take();
    const booking = slots.tokens && (await slots.tokens.book(call).catch(() => null));
    const waitMs = Math.max(permittedAt, booking?.startAt ?? 0) - performance.now();
    if (waitMs > 0) await sleep(waitMs, null, { signal: abort.signal }).catch(() => null);
    const startedAt = performance.now();
    const waits = slots.health.paused || slots.health.isBackingOff(accountId);
    const skipped = waits || abort.signal.aborted || booking === null;
    const ending = skipped ? HANDED_BACK : await this.attempt(call, slots, abort);
    const ms = performance.now() - startedAt;
    const outcome = Array.isArray(ending.outcome) ? 'done' : ending.outcome.kind;
    freeSlot();
    if (booking && ending.results) slots.tokens?.correct(booking, ending.results);
    if (outcome !== 'retry') slots.rate.finished(call.segments.length, ms);
    metrics.engineTime.observe({ engine: slots.engine, outcome }, ms / 1000);
    return ending;
  }

  private async attempt(
    claimed: ClaimedCall,
    slots: EngineSlots,
    abort: AbortController,
  ): Promise<Ending> {
    const { health, permits, engine, open } = slots;
    const [first] = claimed.segments;
    const { requestId, index, attempt, deferredAt } = first;
    const { accountId } = claimed.request;
    const about = { requestId, index, attempt, engine, segments: claimed.segments.length };
    const startedAt = performance.now();
    const isSuspect = (): boolean =>
      deferredAt !== undefined && health.healthySince(deferredAt, accountId);
    // Asked before the call too: successes during it could mean that an outage has just ended.
    const wasSuspect = isSuspect();
    const call = applyTerms(claimed, open);
    try {
      const results = await callEngine(open, call, abort, this.settings, (answered) =>
        this.countUpstream(claimed, slots, answered, abort.signal),
      );
      health.succeeded(accountId, startedAt);
      permits.record({ startedAt });
      this.logger.debug('segment done', about);
      const { outcomes, rejected } = await this.answers.check(call, results);
      return { outcome: outcomes, results, overhead: overheadOf(call, open) + rejected };
    } catch (thrown) {
      if (thrown instanceof LeaseEnded) this.logger.warn('ended a call with its lease', about);
      if (thrown instanceof LeaseEnded || thrown instanceof Overtaken) return HANDED_BACK;
      const error = asEngineError(thrown);
      const { code, status, kind } = error;
      // The message may quote the user's text; the code does not.
      if (!health.paused && !health.isBackingOff(accountId))
        this.logger.warn('engine call failed', { ...about, code, status, detail: error.detail });
      health.failed(error);

      const limited = status === TOO_MANY_REQUESTS;
      const enginesFault = kind === 'unavailable' && (limited || !(wasSuspect && isSuspect()));
      const outcome = enginesFault
        ? this.defer(error, first, slots, startedAt)
        : call.segments.length > 1
          ? inHalves(call.segments.length)
          : failedAttempt(error, first, this.settings.maxAttempts);
      if (outcome.kind === 'retry') metrics.retries.inc({ engine });
      return { outcome, overhead: enginesFault ? 0 : overheadOf(call, open, error) };
    }
  }

  /** A provider charges for a call that was broken off too, and does not say how much. */
  private countUpstream(
    { request, segments }: ClaimedCall,
    slots: EngineSlots,
    answered: Answered | undefined,
    { aborted, reason }: AbortSignal,
  ): void {
    if (!answered && !aborted) return;
    const { accountId } = request;
    const inputCharacters = segments.reduce(
      (sum, { source, marks }) => sum + countCharacters(plainText(source, marks)),
      0,
    );
    const guess = (): Answered => {
      const usage = guessUsage(slots.shape, request, segments, 1);
      const tokens = slots.shape.type === 'openai' ? usage : sumTokens([]);
      return {
        ...(reason instanceof Overtaken ? reason.usage : tokens),
        outputCharacters: inputCharacters,
      };
    };
    this.upstream.add({
      accountId,
      engine: slots.engine,
      ...(answered ?? guess()),
      inputCharacters,
    });
  }

  private defer(error: EngineError, first: Claimed, slots: EngineSlots, startedAt: number): Retry {
    const { health, shares, permits } = slots;
    const { accountId } = first.request;
    // A learned rate slows everyone, so beside other accounts, one account's 429s do not lower it.
    const showsLimit = shares.isAlone(accountId) || health.refusesOthersThan(accountId);
    if (error.status === TOO_MANY_REQUESTS && showsLimit)
      permits.record({ startedAt, refusal: error });
    const retry = deferral(error, first);
    health.refused(error, first, retry.delayMs);
    return retry;
  }
}
