import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { MAY_BE_BILLED } from '../../billing/policy.js';
import { giveBack, type Reservation } from '../../billing/quota.js';
import { fromNow, NOW } from '../../database/clock.js';
import { Database } from '../../database/database.js';
import { SerialTask } from '../../platform/serial-task.js';
import { dropWaiting } from '../../segments/cancel.js';
import { HAS_UNFINISHED } from '../../segments/read-segments.js';

/** SQL: request `r` is closed, or ought to be closed by whoever notices. */
export const IS_OVER = `(r.status <> 'active' OR r.deadline_at <= ${NOW} OR NOT ${HAS_UNFINISHED})`;

const CATCH_UP_REQUESTS = 200;

/** Ends requests in two steps: the close is one UPDATE, and the sweep tidies up after the reply. */
@Injectable()
export class RequestCloser {
  private readonly toSweep = new Set<string>();
  private readonly sweeping = new SerialTask('Sweep', () => this.sweepNext());

  constructor(private readonly database: Database) {}

  /**
   * Locks the request's row and no other, so it waits for no claim. Harmless on a closed request.
   * One that is all done has nothing to sweep.
   */
  async close(id: string, outcome: 'completed' | 'cancelled'): Promise<void> {
    await this.database.query(
      `UPDATE requests r SET
         status = IF(deadline_at <= ${NOW}, 'completed', ?),
         closed_at = LEAST(${NOW}, deadline_at),
         expires_at = ${fromNow('retention_ms')},
         settle_at = ${fromNow('retention_ms')},
         swept = NOT EXISTS (SELECT 1 FROM segments s FORCE INDEX (PRIMARY)
                             WHERE s.request_id = r.id AND s.status <> 'done')
       WHERE id = ? AND status = 'active'`,
      [outcome, id],
    );
  }

  /** For a request that is over. If this process dies first, the next to notice does it. */
  sweepSoon(id: string): void {
    this.toSweep.add(id);
    this.sweeping.wake();
  }

  /** Closes and sweeps the requests that are over, and returns whether there were any. */
  async catchUp(accountId?: string): Promise<boolean> {
    const over = await this.database.query<{ id: string }[]>(
      `SELECT id FROM requests r FORCE INDEX (unswept)
       WHERE swept = 0 ${accountId ? 'AND account_id = ?' : ''} AND ${IS_OVER}
       LIMIT ${CATCH_UP_REQUESTS}`,
      accountId ? [accountId] : [],
    );
    for (const { id } of over) await this.sweep(id);
    return over.length > 0;
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.sweeping.stop();
  }

  private async sweepNext(): Promise<boolean> {
    const [id] = this.toSweep;
    if (id === undefined) return false;
    this.toSweep.delete(id);
    await this.sweep(id);
    return true;
  }

  private async sweep(id: string): Promise<void> {
    await this.close(id, 'completed');
    await dropWaiting(this.database, id);
    await this.database.transaction((db) => releaseQuota(db, id));
  }
}

/** Locks the request, and then its account's month. */
async function releaseQuota(db: EntityManager, id: string): Promise<void> {
  const [held] = await db.query<Reservation[]>(
    `SELECT account_id AS accountId, created_at AS admittedAt, reserved_characters AS characters
     FROM requests WHERE id = ? AND swept = 0 FOR UPDATE`,
    [id],
  );
  if (held === undefined) return;
  const [{ kept }] = await db.query<[{ kept: string }]>(
    `SELECT ${MAY_BE_BILLED} AS kept
     FROM requests r JOIN segments s ON s.request_id = r.id WHERE r.id = ?`,
    [id],
  );
  await db.query('UPDATE requests SET swept = 1, reserved_characters = ? WHERE id = ?', [kept, id]);
  await giveBack(db, [{ ...held, characters: held.characters - Number(kept) }]);
}
