import { Inject, Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Database } from '../database/database.js';
import { CatalogService } from '../engines/catalog/catalog.service.js';
import type { OpenEngine } from '../engines/engine.js';
import { metrics } from '../platform/metrics.js';
import { PROCESS_NAME } from '../platform/process-name.js';
import { SerialTask } from '../platform/serial-task.js';
import { Settings } from '../platform/settings/settings.js';
import { LAST_WRITES_MS, Shutdown } from '../platform/shutdown.js';
import { withTimeout } from '../platform/with-timeout.js';
import { RequestCloser } from '../requests/closing/request-closer.js';
import type { ClaimedCall } from '../segments/claim.js';
import { findOpenJobs } from '../segments/job.js';
import { SegmentQueue } from '../segments/segment-queue.js';
import type { ClaimFilter, Takeover } from '../segments/take-over.js';
import { CallBudget, type Verdict } from './call-budget.js';
import { EngineSlots } from './engine-slots.js';
import { LeaseKeeper } from './lease-keeper.js';
import { OverheadMeter } from './overhead-meter.js';
import type { Hedging } from './pacing/hedging.js';
import { StallDetector } from './pacing/stall-detector.js';
import { SegmentRunner } from './segment-runner.js';
import { UpstreamMeter } from './upstream-meter.js';
import { WorkerReports } from './worker-reports.js';
import { ChargedWriteBacks, PlainWriteBacks } from './write-backs.js';

export const OPEN_ENGINES = Symbol('open engines');

/** An idle worker costs 24 probes a second, and starts new work 21 ms late on average. */
const TICK_MS = 42;
/** A caller who has been answered often sends more, so for a moment a worker probes sooner. */
const EARLY_PROBES_FOR_MS = 200;
const EARLY_PROBE_MS = 10;
/** Shorter than a tick, so that each tick probes. */
const MOST_REST_MS = 35;
/** While the queue is never empty, a retry or a takeover starts this much late at most. */
const SEEK_EXPIRED_MS = 200;

/** Pulls work for the free slots. One claim runs at a time, so at most one can race a cancel. */
@Injectable()
export class WorkerRunner {
  private readonly claiming = new SerialTask('Claim', () => this.fillSlots());
  private readonly renewing = new SerialTask('Renew', () => this.leases.renewIfDue());
  private readonly running = new Set<Promise<void>>();
  private readonly takeovers = new Map<ClaimedCall, Takeover>();
  private readonly slots: EngineSlots[];
  private readonly reports: WorkerReports;
  private readonly stalls: StallDetector;
  private readonly earlyProbe = setTimeout(() => this.claiming.wake(), EARLY_PROBE_MS).unref();
  private probeEarlyUntil = 0;

  constructor(
    @Inject(OPEN_ENGINES) private readonly engines: OpenEngine[],
    private readonly database: Database,
    private readonly queue: SegmentQueue,
    private readonly segments: SegmentRunner,
    private readonly leases: LeaseKeeper,
    private readonly writeBacks: PlainWriteBacks,
    private readonly chargedWriteBacks: ChargedWriteBacks,
    private readonly budget: CallBudget,
    private readonly upstream: UpstreamMeter,
    private readonly overhead: OverheadMeter,
    private readonly closer: RequestCloser,
    private readonly catalog: CatalogService,
    private readonly shutdown: Shutdown,
    private readonly settings: Settings,
  ) {
    this.slots = engines.map((engine) => new EngineSlots(engine, database, settings.slotShareMs));
    this.reports = new WorkerReports(database, this.slots);
    this.stalls = new StallDetector(settings.leaseMs);
  }

  async onModuleInit(): Promise<void> {
    await this.catalog.publish(this.engines);
    await this.reports.report();
    // The very first round of claims may be the one that a stall holds up.
    this.stalls.progressed();
  }

  @Interval(TICK_MS)
  tick(): void {
    this.reports.tick(this.stalls.recent);
    this.wake();
  }

  /** Stops claiming, lets calls finish within the grace time, and hands back the rest. */
  async beforeApplicationShutdown(): Promise<void> {
    // The scheduler drops its intervals in this same hook, and the leases still need renewing.
    const ticking = setInterval(() => this.wake(), TICK_MS);
    await this.claiming.stop();
    const reported = this.reports.stop();
    await Promise.race([Promise.all(this.running), this.shutdown.graceOver]);
    this.leases.giveUpAll();
    await withTimeout<unknown>(
      LAST_WRITES_MS,
      Promise.all([...this.running, reported]).then(() => this.upstream.stop().catch(() => null)),
      () => null,
    );
    clearInterval(ticking);
    await Promise.all([this.renewing.stop(), ...this.engines.map(({ engine }) => engine.close())]);
  }

  private wake(): void {
    this.renewing.wake();
    // First, since a slot is idle until its claim is through.
    this.claiming.wake();
    this.writeBacks.flushSoon();
    this.chargedWriteBacks.flushSoon();
  }

  private async fillSlots(): Promise<boolean> {
    // After an outage, this keeps the worker from taking over its own leases.
    if (this.leases.areAtRisk) await this.leases.renewIfDue();
    const free = this.slots.filter((slots) => slots.free > 0 && !slots.gathering);
    const now = performance.now();
    const toProbe = free.filter((slots) => !slots.mayClaimAtOnce && slots.probeAt <= now);
    const filters = toProbe.map((slots) => this.filterOf(slots));
    const found = filters.length > 0 ? await this.queue.probe(filters) : new Map<string, number>();
    for (const slots of toProbe)
      if (!found.has(slots.engine)) slots.probeAt = now + Math.min(slots.gatherMs, MOST_REST_MS);
    if (found.size < toProbe.length && performance.now() < this.probeEarlyUntil)
      this.earlyProbe.refresh();
    for (const slots of free) {
      if (slots.mayClaimAtOnce || found.has(slots.engine))
        await this.claim(slots, found.get(slots.engine));
      if (slots.hedging && !slots.expectWork) await this.hedge(slots, slots.hedging);
    }
    this.stalls.progressed();
    return this.slots.some(
      (slots) => slots.free > 0 && slots.mayClaimAtOnce && !slots.hasBacklog && !slots.gathering,
    );
  }

  private filterOf({ engine, held: ofEngine }: EngineSlots): ClaimFilter {
    const held = [...ofEngine, ...this.budget.held];
    const running = [...this.takeovers.values()];
    return { engine, held, maxAttempts: this.settings.maxAttempts, running, stalls: this.stalls };
  }

  private async claim(slots: EngineSlots, pending: number | undefined): Promise<void> {
    const permitted =
      slots.free > 0 ? await slots.permits.reserve(Math.min(slots.free, slots.mostCalls)) : 0;
    if (permitted === 0) return;
    slots.expectWork = false;
    // With nothing pending, the probe has seen an expired lease.
    const skipsExpired = pending !== 0 && performance.now() < slots.seekExpiredAt;
    let verdicts: Verdict[] = [];
    const { calls, more, anyExpired, closedRequestIds } = await this.queue.claim({
      ...this.filterOf(slots),
      slots: permitted,
      pending,
      skipsExpired,
      newWorkFirst: slots.newWorkFirst,
      roomFor: (accountId) => slots.roomFor(accountId),
      isSpent: (request) => this.overhead.isSpent(request),
      afford: async (db, planned) => {
        verdicts = await this.budget.afford(db, slots.shape, planned);
        return verdicts.map(({ segments }) => segments);
      },
      batching: slots.batchingFor(permitted),
      neighbours: slots.open.neighbours,
      ownerId: PROCESS_NAME,
      leaseMs: this.settings.leaseMs,
    });
    // Not only after the round: with several busy engines, every round could pass for a stall.
    this.stalls.progressed();
    slots.expectWork = more;
    if (more && permitted < slots.mostCalls && slots.gatherMs > 0) this.gather(slots);
    if (anyExpired) slots.newWorkFirst = !slots.newWorkFirst;
    if (!skipsExpired && !anyExpired) slots.seekExpiredAt = performance.now() + SEEK_EXPIRED_MS;
    metrics.claims.inc({ engine: slots.engine });
    metrics.emptyClaims.inc({ engine: slots.engine }, calls.length === 0 ? 1 : 0);
    for (const id of closedRequestIds) this.closer.sweepSoon(id);
    const started = verdicts.filter(({ segments }) => segments > 0);
    for (const [at, call] of calls.entries())
      this.start(call, slots, this.budget.book(started[at]));
    for (const { stop } of verdicts) if (stop) await this.budget.stop(stop);
  }

  private gather(slots: EngineSlots): void {
    slots.gathering = true;
    setTimeout(() => {
      slots.gathering = false;
      this.wake();
    }, slots.gatherMs).unref();
  }

  /** Only into slots that no waiting segment wants, and never for a request that has closed. */
  private async hedge(slots: EngineSlots, hedging: Hedging): Promise<void> {
    const slow = hedging.stragglers(slots.free);
    if (slow.length === 0) return;
    const ids = slow.map(({ requestId }) => requestId);
    const open = await this.database.run((db) => findOpenJobs(db, ids));
    const wanted = slow.filter(({ requestId }) => open.some(({ id }) => id === requestId));
    for (const call of slow) if (!wanted.includes(call)) hedging.inFlight.delete(call);
    const permitted = wanted.length > 0 ? await slots.permits.reserve(wanted.length) : 0;
    for (const call of wanted.slice(0, permitted)) {
      if (slots.roomFor(call.accountId) > 0) hedging.hedge(call);
    }
  }

  private start(call: ClaimedCall, slots: EngineSlots, onCharged: () => void): void {
    const takeover = call.segments.find((segment) => segment.takeover)?.takeover;
    if (takeover) this.takeovers.set(call, takeover);
    const run = this.segments
      .run(call, slots, () => slots.hasBacklog || this.wake())
      .finally(() => {
        this.running.delete(run);
        onCharged();
        this.probeEarlyUntil = performance.now() + EARLY_PROBES_FOR_MS;
        // Only now, with its outcome stored, can a crash no longer take this one with it.
        this.takeovers.delete(call);
      });
    this.running.add(run);
  }
}
