import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { PoolConnection } from 'mysql2';
import { DataSource, type QueryRunner } from 'typeorm';
import { DatabaseUnavailableError } from '../platform/errors.js';
import { Settings } from '../platform/settings/settings.js';
import { Connection } from './connection.js';
import { prepareSession, SILENCE_LIMIT_S } from './data-source.js';
import {
  classify,
  CommitUnknownError,
  DatabaseBusyError,
  describeConnectError,
  StatementError,
} from './errors.js';
import { Watchdog } from './watchdog.js';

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

/**
 * The only way to the database, and the one place that retries. Work may run more than once, after
 * a lock conflict or on a broken connection. It must not ask for a second connection: with the pool
 * empty, that would wait for ever.
 */
@Injectable()
export class Database {
  private readonly watchdog: Watchdog;

  constructor(
    private readonly dataSource: DataSource,
    settings: Settings,
  ) {
    this.watchdog = new Watchdog(settings.database);
  }

  /** Each statement commits by itself, so each must be harmless to repeat. */
  run<T>(work: Work<T>, options: RetryOptions = {}): Promise<T> {
    return this.retry((runner) => work(new Connection(runner.manager)), options);
  }

  async transaction<T>(work: Work<T>, options: RetryOptions = {}): Promise<T> {
    let committing = false;
    try {
      return await this.retry(async (runner) => {
        await runner.startTransaction();
        const result = await work(new Connection(runner.manager));
        committing = true;
        await runner.commitTransaction().catch((error: unknown) => {
          throw classify(error).kind === 'conflict' ? error : new CommitUnknownError();
        });
        return result;
      }, options);
    } catch (error) {
      throw committing ? new CommitUnknownError('a commit was not acknowledged') : error;
    }
  }

  private async retry<T>(
    work: (runner: QueryRunner) => Promise<T>,
    { conflictsMs = CONFLICTS_MS, limitMs = OPERATION_LIMIT_MS }: RetryOptions,
  ): Promise<T> {
    const retryUntil = performance.now() + conflictsMs;
    for (let tries = 1, reconnects = 0; ; tries++) {
      try {
        return await this.tryOnce(work, limitMs);
      } catch (error) {
        const fault = classify(error);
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

  private async tryOnce<T>(work: (runner: QueryRunner) => Promise<T>, limitMs: number): Promise<T> {
    if (this.watchdog.silent) throw new DatabaseUnavailableError('the server does not answer');
    const runner = this.dataSource.createQueryRunner();
    const connecting = runner.connect().catch((error: unknown) => {
      throw new DatabaseUnavailableError(describeConnectError(error));
    }) as Promise<PoolConnection>;
    let givenUp = false;
    let used = false;
    const working = connecting.then(async (connection) => {
      if (givenUp) throw new DatabaseUnavailableError('connected too late');
      used = true;
      await prepareSession(runner, connection);
      return work(runner).catch(async (error: unknown) => {
        if (runner.isTransactionActive) {
          await runner.rollbackTransaction().catch(() => connection.destroy());
        }
        throw error;
      });
    });
    try {
      return await this.watchdog.guard(working, limitMs);
    } catch (error) {
      givenUp = error instanceof DatabaseUnavailableError || classify(error).kind === 'connection';
      throw error;
    } finally {
      // A connection that we gave up on may still be busy. One that comes too late is sound, and
      // destroying it would cost a new login for each call that gave up during an outage.
      connecting
        .then((connection) => {
          if (givenUp && used) connection.destroy();
          return runner.release();
        })
        .catch(() => undefined);
    }
  }
}
