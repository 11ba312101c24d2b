import { Database } from '../database/database.js';
import type { WorkerReport } from '../database/repositories/worker.repository.js';
import type { OpenEngine } from '../engines/engine.js';
import { metrics } from '../platform/metrics.js';
import { CallPermits } from './call-permits.js';
import { DrainRate } from './drain-rate.js';
import { EngineHealth } from './engine-health.js';
import { Hedging } from './hedging.js';

/** One engine's capacity in this process, and what limits its use. */
export class EngineSlots {
  busy = 0;
  /** The last claim found all that it asked for, so the next need not probe first. */
  expectWork = false;
  readonly health = new EngineHealth();
  readonly rate: DrainRate;
  readonly permits: CallPermits;
  readonly hedging: Hedging | undefined;

  constructor(
    readonly open: OpenEngine,
    database: Database,
  ) {
    this.rate = new DrainRate(open.concurrency);
    this.permits = new CallPermits(database, this.engine, open.callsPerMinute);
    this.hedging = open.hedgePercent ? new Hedging(open.hedgePercent) : undefined;
    metrics.slots.set({ engine: this.engine }, open.concurrency);
  }

  get engine(): string {
    return this.open.description.name;
  }

  get free(): number {
    return this.health.paused || !this.permits.mayCall ? 0 : this.open.concurrency - this.busy;
  }

  /** The engine has calls waiting, so claims and write-backs can wait for a tick and go in groups. */
  get hasBacklog(): boolean {
    return this.busy > 2 * (this.open.runsAtOnce ?? Infinity);
  }

  sample(): void {
    const waiting = this.expectWork && !this.health.paused;
    this.rate.sample(waiting ? this.open.concurrency : this.busy);
  }

  report(): WorkerReport {
    const { lastError, waitMs } = this.health;
    return {
      engine: this.engine,
      slots: this.open.concurrency,
      ...this.rate.read(),
      pausedForMs: waitMs,
      lastError: lastError && { ...lastError, agoMs: performance.now() - lastError.at },
    };
  }
}
