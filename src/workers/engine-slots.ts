import type { CallShape } from '../billing/costs/guess-usage.js';
import { Database } from '../database/database.js';
import type { OpenEngine } from '../engines/engine.js';
import type { WorkerReport } from '../fleet/fleet.repository.js';
import { metrics } from '../platform/metrics.js';
import { Batching } from '../segments/batches.js';
import { MAX_CLAIM } from '../segments/probe.js';
import { CallPermits } from './pacing/call-permits.js';
import { DrainRate } from './pacing/drain-rate.js';
import { EngineHealth } from './pacing/engine-health.js';
import { Hedging } from './pacing/hedging.js';
import { SlotShares } from './pacing/slot-shares.js';
import { TokenPermits } from './pacing/token-permits.js';

/** Slow calls end one by one. Waiting for this share of a call makes groups of them. */
const GATHER_SHARE = 0.01;
const MAX_GATHER_MS = 100;

/** One engine's capacity in this process, and what limits its use. */
export class EngineSlots {
  /** The last claim found all that it asked for, so the next need not probe first. */
  expectWork = false;
  /** A claim has lately found no expired lease, so until this time the next ones do not look. */
  seekExpiredAt = 0;
  /** A probe has lately found nothing, so until this time the end of a call starts no other. */
  probeAt = 0;
  /** Who gets the odd slot of a claim. It alternates, since most claims are for one slot. */
  newWorkFirst = false;
  /** Work is waiting, but the last claim was so recent that free slots gather for the next. */
  gathering = false;
  readonly shares: SlotShares;
  readonly health = new EngineHealth();
  readonly rate: DrainRate;
  readonly permits: CallPermits;
  readonly tokens: TokenPermits | undefined;
  readonly hedging: Hedging | undefined;

  constructor(
    readonly open: OpenEngine,
    database: Database,
    slotShareMs: number,
  ) {
    this.shares = new SlotShares(open.concurrency, slotShareMs, open.queuesCharacters);
    this.rate = new DrainRate(open.concurrency);
    this.permits = new CallPermits(database, this.engine, open.callsPerMinute);
    const { tokensPerMinute } = open;
    this.tokens = tokensPerMinute
      ? new TokenPermits(database, this.engine, tokensPerMinute)
      : undefined;
    this.hedging = open.hedgePercent ? new Hedging(open.hedgePercent) : undefined;
    metrics.slots.set({ engine: this.engine }, open.concurrency);
  }

  get engine(): string {
    return this.open.description.name;
  }

  get shape(): CallShape {
    const { description, promptLength, neighbours } = this.open;
    return { type: description.type, promptLength, neighbours };
  }

  get busy(): number {
    return this.shares.busy;
  }

  /** How many more calls the account may start, if slots are free. */
  roomFor(accountId: string): number {
    return this.health.isBackingOff(accountId) ? 0 : this.shares.roomFor(accountId);
  }

  /** The accounts that have no room. */
  get held(): string[] {
    return [...this.shares.full, ...this.health.backingOff];
  }

  /** The expected work may all be of an account that is held back, which only a probe can tell. */
  get mayClaimAtOnce(): boolean {
    return this.expectWork && this.held.length === 0;
  }

  get free(): number {
    if (this.health.paused || !this.permits.mayCall) return 0;
    return Math.min(this.open.concurrency - this.busy, this.tokens?.calls ?? Infinity);
  }

  /** While a limit holds calls back, idle slots are no reason to make them small. */
  batchingFor(calls: number): Batching | undefined {
    const { batch, concurrency } = this.open;
    if (batch.segments === 1) return undefined;
    return { ...batch, spread: calls >= Math.min(concurrency - this.busy, this.mostCalls) };
  }

  /** The time between claims, and between write-backs, while there is more of both to come. */
  get gatherMs(): number {
    return Math.min(Math.floor(GATHER_SHARE * this.rate.usualMs), MAX_GATHER_MS);
  }

  /** In one claim. */
  get mostCalls(): number {
    return Math.ceil(MAX_CLAIM / this.open.batch.segments);
  }

  /** The engine has calls waiting, so claims and write-backs can wait for a tick and go in groups. */
  get hasBacklog(): boolean {
    return this.busy > 2 * (this.open.runsAtOnce ?? Infinity);
  }

  /** A pause of the engine or a stall of the database is over soon, and must not lower the rate. */
  sample(stalled: boolean): void {
    this.shares.forgetIdle();
    this.health.forgetOld();
    const paused = this.health.paused || this.health.backingOff.length > 0;
    const waiting = this.expectWork && !paused && !stalled;
    this.rate.sample(waiting ? this.open.concurrency : this.busy);
  }

  report(): WorkerReport {
    const { lastError, waitMs, pausedFor, failuresInARow } = this.health;
    const rate = this.rate.read(this.busy);
    return {
      engine: this.engine,
      slots: this.open.concurrency,
      ...rate,
      spareSlots: this.held.length > 0 ? this.free : 0,
      stuckMs: this.shares.stuckMs(rate.callMs ?? 0),
      pausedForMs: waitMs,
      pausedFor,
      failuresInARow,
      lastError: lastError && { ...lastError, agoMs: performance.now() - lastError.at },
    };
  }
}
