import type { Connection } from '../database/connection.js';
import { Database } from '../database/database.js';
import type { LimitState } from '../database/repositories/engine-limit.repository.js';

/** A worker takes the calls of this much time at once, and no earlier than `AHEAD_MS` before them. */
const GROUP_MS = 100;
const AHEAD_MS = 150;
/** A permit that went unused for this long is void, or late calls would come in a burst. */
const VALID_MS = 100;

/** So many 429s among the latest calls mean a limit. Fewer are taken for chance. */
const LIMIT_SIGNS = { refused: 3, among: 20 };
const FIRST_GUESS_PER_SECOND = 4;
/** Each call raises the rate: to double it in a second until the second cut, then by 5% a second. */
const GROWTH = { searching: 0.7, steady: 0.05 };
const CUT = { mild: 0.7, severe: 0.3 };
/** Several workers see the same overshoot, and only the first cuts. */
const CUT_EVERY_MS = 1000;
const FORGET_AFTER_MS = 120_000;

/**
 * Spreads the fleet's calls to one engine evenly over time. One row hands out start times, in small
 * groups. Its rate is `CALLS_PER_MINUTE`, or less if the upstream's 429s show a lower limit.
 */
export class CallPermits {
  /** When each call that this worker may make can start, on the monotonic clock. */
  private permits: number[] = [];
  private askAgainAt = 0;
  private learning = false;
  /** For each of the latest calls, whether it got a 429. */
  private latest: boolean[] = [];

  constructor(
    private readonly database: Database,
    private readonly engine: string,
    private readonly callsPerMinute: number | undefined,
  ) {}

  /** False while asking is pointless, since the fleet's next calls are all taken. */
  get mayCall(): boolean {
    return this.permits.length > 0 || performance.now() >= this.askAgainAt;
  }

  /** How many of `wanted` calls may start soon. Each must then `take` its permit. */
  async reserve(wanted: number): Promise<number> {
    if (this.showsLimit) await this.cut();
    if (this.callsPerMinute === undefined && !this.learning) return wanted;
    this.permits = this.permits.filter((at) => at > performance.now() - VALID_MS);
    if (this.permits.length === 0 && this.mayCall) {
      await this.database.transaction((db) => this.ask(db, wanted));
    }
    return Math.min(wanted, this.permits.length);
  }

  /** How long the call must wait before it starts. */
  take(): number {
    return (this.permits.shift() ?? 0) - performance.now();
  }

  record(tooManyRequests: boolean): void {
    if (this.latest.push(tooManyRequests) > LIMIT_SIGNS.among) this.latest.shift();
  }

  /** With no success at all it is an outage, which a lower rate would not cure. */
  private get showsLimit(): boolean {
    const refused = this.latest.filter(Boolean).length;
    return refused >= LIMIT_SIGNS.refused && refused < this.latest.length;
  }

  private async ask(db: Connection, wanted: number): Promise<void> {
    this.permits = [];
    const state = await db.engineLimits.lock(this.engine);
    const firstAt = performance.now() + state.nextCallInMs;
    this.askAgainAt = firstAt - AHEAD_MS;
    if (state.nextCallInMs > AHEAD_MS) return;
    let learned = learnedRate(state);
    this.learning = learned !== null;
    const intervalMs = 1000 / this.rateWith(learned);
    const count = Math.min(wanted, Math.ceil(GROUP_MS / intervalMs));
    const growth = state.cuts < 2 ? GROWTH.searching : GROWTH.steady;
    if (learned !== null) learned += count * growth * Math.min(learned, 1);
    await db.engineLimits.advance(this.engine, count * intervalMs, learned);
    this.permits = Array.from({ length: count }, (_, at) => firstAt + at * intervalMs);
  }

  private async cut(): Promise<void> {
    const accepted = this.latest.filter((refused) => !refused).length / this.latest.length;
    const factor = Math.min(Math.max(accepted, CUT.severe), CUT.mild);
    await this.database.transaction(async (db) => {
      const state = await db.engineLimits.lock(this.engine);
      if ((state.sinceCutMs ?? Infinity) < CUT_EVERY_MS) return;
      const learned = learnedRate(state);
      const rate = this.rateWith(learned);
      if (rate === Infinity) return db.engineLimits.cut(this.engine, FIRST_GUESS_PER_SECOND, 1);
      return db.engineLimits.cut(this.engine, rate * factor, learned === null ? 2 : state.cuts + 1);
    });
    this.learning = true;
    this.latest = [];
  }

  private rateWith(learnedPerSecond: number | null): number {
    return Math.min((this.callsPerMinute ?? Infinity) / 60, learnedPerSecond ?? Infinity);
  }
}

function learnedRate({ learnedPerSecond, sinceCutMs }: LimitState): number | null {
  return (sinceCutMs ?? Infinity) < FORGET_AFTER_MS ? learnedPerSecond : null;
}
