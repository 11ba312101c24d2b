import type { EngineError, OpenEngine } from '../engines/engine.js';
import { metrics } from '../platform/metrics.js';
import { backoffMs } from './outcome.js';

/** One engine's capacity in this process. */
export class Slots {
  busy = 0;
  /** The last claim found all that it asked for, so the next need not probe first. */
  expectWork = false;
  private pausedUntil = 0;
  private pauses = 0;

  constructor(readonly open: OpenEngine) {
    metrics.slots.set({ engine: this.engine }, open.concurrency);
  }

  get engine(): string {
    return this.open.description.name;
  }

  get paused(): boolean {
    return performance.now() < this.pausedUntil;
  }

  get free(): number {
    return this.paused ? 0 : this.open.concurrency - this.busy;
  }

  /** The engine has calls waiting, so claims and write-backs can wait for a tick and go in groups. */
  get hasBacklog(): boolean {
    return this.busy > 2 * (this.open.runsAtOnce ?? Infinity);
  }

  /** The calls that were in flight together fail together, and count as one pause. */
  pause(error: EngineError): void {
    if (!this.paused) this.pauses++;
    this.pausedUntil = Math.max(
      this.pausedUntil,
      performance.now() + backoffMs(this.pauses, error),
    );
  }

  answered(): void {
    if (!this.paused) this.pauses = 0;
  }
}
