import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { DatabaseUnavailableError } from '../platform/errors.js';
import { Settings } from '../platform/settings/settings.js';
import { ConnectionPool } from './connection-pool.js';
import type { Connection } from './connection.js';
import { SILENCE_LIMIT_S } from './data-source.js';
import {
  classify,
  CommitUnknownError,
  DatabaseBusyError,
  isExhaustion,
  ServerReplacedError,
  StatementError,
} from './errors.js';

type Work<T> = (db: Connection) => Promise<T>;

export interface RetryOptions {
  /** How long to go on retrying after lock conflicts. */
  conflictsMs?: number;
  /** How long one try may take on a server that answers. */
  limitMs?: number;
}

/** Longer than a paused process can hold its locks. */
const CONFLICTS_MS = (SILENCE_LIMIT_S + 3) * 1000;
export const OPERATION_LIMIT_MS = 30_000;
const RECONNECTS = 2;
/** A full disk refuses only the writes that need a new page, so one refusal counts for a while. */
const EXHAUSTED_FOR_MS = 15_000;

/**
 * The only way to the database, and the one place that retries. Work may run more than once, after
 * a lock conflict or on a broken connection. It must not ask for a second connection: with the pool
 * empty, that would wait for ever.
 */
@Injectable()
export class Database {
  private readonly pool: ConnectionPool;
  private exhaustedUntil = 0;

  constructor(dataSource: DataSource, settings: Settings) {
    this.pool = new ConnectionPool(dataSource, settings);
  }

  /** The server has lately refused a statement for lack of disk, memory or threads. */
  get exhausted(): boolean {
    return performance.now() < this.exhaustedUntil;
  }

  /** Each statement commits by itself, so each must be harmless to repeat. */
  run<T>(work: Work<T>, options: RetryOptions = {}): Promise<T> {
    return this.retry(work, options);
  }

  async transaction<T>(work: Work<T>, options: RetryOptions = {}): Promise<T> {
    let committing = false;
    let cause = '';
    try {
      return await this.retry(async (db) => {
        // The server was replaced during the commit, which its successor may have.
        if (committing) throw new CommitUnknownError();
        db.begin();
        const result = await work(db);
        committing = true;
        await db.commit().catch((error: unknown) => {
          this.noteExhaustion(error);
          const fault = classify(error);
          // It may also be the error of a write that went with the commit.
          if (fault.kind !== 'foreign') cause = `: ${fault.code}`;
          if (fault.kind !== 'conflict') throw new CommitUnknownError();
          committing = false;
          throw error;
        });
        return result;
      }, options);
    } catch (error) {
      throw committing ? new CommitUnknownError(`a commit was not acknowledged${cause}`) : error;
    }
  }

  private noteExhaustion(error: unknown): void {
    if (isExhaustion(error)) this.exhaustedUntil = performance.now() + EXHAUSTED_FOR_MS;
  }

  private async retry<T>(
    work: Work<T>,
    { conflictsMs = CONFLICTS_MS, limitMs = OPERATION_LIMIT_MS }: RetryOptions,
  ): Promise<T> {
    const retryUntil = performance.now() + conflictsMs;
    for (let tries = 1, reconnects = 0; ; tries++) {
      try {
        return await this.pool.use(work, limitMs);
      } catch (error) {
        if (error instanceof ServerReplacedError && performance.now() < retryUntil) continue;
        const fault = classify(error);
        this.noteExhaustion(error);
        if (fault.kind === 'foreign') throw error;
        if (fault.kind === 'statement') throw new StatementError(fault.code);
        if (fault.kind === 'conflict' && performance.now() >= retryUntil) {
          throw new DatabaseBusyError(fault.code);
        }
        if (fault.kind === 'connection' && ++reconnects > RECONNECTS) {
          throw new DatabaseUnavailableError(fault.code);
        }
        await sleep(Math.random() * Math.min(10 * tries, 100));
      }
    }
  }
}
