import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Database } from '../../database/database.js';
import { SerialTask } from '../../platform/serial-task.js';
import { BorrowedSegments } from './borrowed-segments.js';
import { RequestCloser } from './request-closer.js';

const FORGET_KEYS = 1000;
const FORGET_EVENTS = 1000;

/** A request whose caller or node is gone has nobody else to close it, and would go unbilled. */
@Injectable()
export class Housekeeping {
  private readonly closing = new SerialTask('CloseOverdue', () => this.closer.catchUp());
  private readonly resolving = new SerialTask('ResolveBorrowed', () => this.resolveBorrowed());
  private readonly forgetting = new SerialTask('Forget', () => this.forgetOldRows());

  constructor(
    private readonly database: Database,
    private readonly closer: RequestCloser,
    private readonly borrowed: BorrowedSegments,
  ) {}

  @Interval(1000)
  everySecond(): void {
    this.closing.wake();
    this.resolving.wake();
  }

  @Interval(60_000)
  everyMinute(): void {
    this.forgetting.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.closing.stop(), this.resolving.stop(), this.forgetting.stop()]);
  }

  async forgetOldRows(): Promise<boolean> {
    await this.database.run((db) => db.workers.deleteOld());
    const deleted = await this.database.run((db) => db.idempotencyKeys.deleteExpired(FORGET_KEYS));
    const events = await this.database.run((db) => db.webhookEvents.deleteOld(FORGET_EVENTS));
    let more = deleted === FORGET_KEYS || events === FORGET_EVENTS;
    for (const { accountId, until } of await this.database.run((db) =>
      db.memoryEntries.listExpiring(),
    )) {
      if (await this.database.run((db) => db.memoryEntries.deleteSome(accountId, until)))
        more = true;
    }
    return more;
  }

  private async resolveBorrowed(): Promise<void> {
    const borrowers = await this.database.run((db) => db.requests.listBorrowers());
    for (const { id } of borrowers) this.borrowed.resolveSoon(id);
  }
}
