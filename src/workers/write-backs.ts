import { Injectable, Logger } from '@nestjs/common';
import { writeBackAndCharge } from '../billing/limits/charge.js';
import { chunksOf } from '../database/chunks.js';
import { Database } from '../database/database.js';
import { StatementError } from '../database/errors.js';
import { metrics } from '../platform/metrics.js';
import { SerialTask } from '../platform/serial-task.js';
import { segmentKey } from '../segments/segment-group.js';
import { SegmentQueue } from '../segments/segment-queue.js';
import type { Outcome, WriteBack } from '../segments/write-back.js';

const NOT_STORED: Outcome = {
  kind: 'failed',
  code: 'result_not_stored',
  message: 'The database refused the result.',
};

interface Waiting extends WriteBack {
  dueAt: number;
  written: () => void;
}

/**
 * Groups write-backs: whatever finishes during one commit goes into the next. An outcome is kept
 * until the database has taken it, however long the database is away.
 */
export abstract class WriteBacks {
  private readonly logger = new Logger(WriteBacks.name);
  private readonly waiting = new Set<Waiting>();
  private readonly flushing = new SerialTask(WriteBacks.name, () => this.flush());
  private flushedAt = 0;

  /**
   * Resolves once a flush has stored the outcome, or found its lease lost. It may wait for others
   * until `gatherMs` after the last flush.
   */
  add(writeBack: WriteBack, gatherMs = 0): Promise<void> {
    const dueAt = this.flushedAt + gatherMs;
    return new Promise((written) => this.waiting.add({ ...writeBack, dueAt, written }));
  }

  flushSoon(): void {
    const now = performance.now();
    for (const { dueAt } of this.waiting) if (dueAt <= now) return this.flushing.wake();
  }

  onApplicationShutdown(): Promise<void> {
    return this.flushing.stop();
  }

  /** Returns how many passed the fence. */
  protected abstract store(group: WriteBack[]): Promise<number>;

  private async flush(): Promise<void> {
    this.flushedAt = performance.now();
    // Should a segment have been claimed twice, a statement can hold only one of its leases.
    const distinct = [
      ...new Map([...this.waiting].map((entry) => [segmentKey(entry), entry])).values(),
    ];
    const sizeOf = ({ outcome }: Waiting): number =>
      'result' in outcome ? outcome.result.length : 0;
    for (const group of chunksOf(distinct, sizeOf)) await this.writeGroup(group);
  }

  private async writeGroup(group: Waiting[]): Promise<void> {
    try {
      const lost = group.length - (await this.store(group));
      metrics.lostLeases.inc(lost);
      if (lost > 0) this.logger.warn('dropped the outcomes of lost leases', { lost });
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      return this.isolate(group, error);
    }
    for (const entry of group) this.done(entry);
  }

  /** Finds the outcome that the database refuses, and fails that segment alone. */
  private async isolate(group: Waiting[], error: StatementError): Promise<void> {
    for (const entry of group) {
      if (group.length === 1) {
        this.logger.error('cannot store an outcome', { cause: error.code });
        // If not even the failure can be stored, the lease runs out and the segment is retried.
        if (entry.outcome === NOT_STORED) return this.done(entry);
        entry.outcome = NOT_STORED;
      }
      await this.writeGroup([entry]);
    }
  }

  private done(entry: Waiting): void {
    this.waiting.delete(entry);
    entry.written();
  }
}

@Injectable()
export class PlainWriteBacks extends WriteBacks {
  constructor(private readonly queue: SegmentQueue) {
    super();
  }

  protected override store(group: WriteBack[]): Promise<number> {
    return this.queue.writeBack(group);
  }
}

/** The results of metered requests. They wait for their accounts' locks, so they go apart from the rest. */
@Injectable()
export class ChargedWriteBacks extends WriteBacks {
  constructor(private readonly database: Database) {
    super();
  }

  protected override store(group: WriteBack[]): Promise<number> {
    return this.database.transaction((db) => writeBackAndCharge(db, group));
  }
}
