import type { WorkerReport } from '../../fleet/fleet.repository.js';

/** With a report every half second, old measurements fade by half in about three seconds. */
const FADE = 0.9;

/**
 * Measures how fast one engine's slots get through segments. While work waits, idle slots count as
 * used, so a limit on calls or a slow database lowers the rate as a slow engine does.
 */
export class DrainRate {
  private segments = 0;
  private callMs = 0;
  private slotMs = 0;
  private isWarm = false;
  private sampledAt = performance.now();

  constructor(private readonly slots: number) {}

  sample(usedSlots: number): void {
    const now = performance.now();
    this.slotMs += usedSlots * (now - this.sampledAt);
    this.sampledAt = now;
  }

  finished(segments: number, callMs: number): void {
    this.segments += segments;
    this.callMs += callMs;
  }

  /** 0 until a call has finished. */
  get usualMs(): number {
    return this.segments && this.callMs / this.segments;
  }

  /** `busy` is the number of calls in flight. */
  read(busy: number): Pick<WorkerReport, 'segmentsPerSecond' | 'callMs'> {
    const { segments, slots, callMs, slotMs } = this;
    if (segments === 0) return { segmentsPerSecond: null, callMs: null };
    // At first most slot time belongs to calls that have yet to end, and says nothing of the rate.
    this.isWarm ||= segments >= busy;
    const unfinishedMs = segments < slots ? busy * this.usualMs : 0;
    // Slow calls are few, and fading them would leave too little to go by.
    if (segments > slots) {
      this.segments *= FADE;
      this.callMs *= FADE;
      this.slotMs *= FADE;
    }
    const usedMs = Math.max(this.isWarm ? slotMs - unfinishedMs : 0, callMs, 1);
    const segmentsPerSecond = (1000 * slots * segments) / usedMs;
    return { segmentsPerSecond, callMs: callMs / segments };
  }
}
