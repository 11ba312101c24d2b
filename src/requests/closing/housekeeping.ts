import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Database } from '../../database/database.js';
import { SerialTask } from '../../platform/serial-task.js';
import { RequestCloser } from './request-closer.js';

const FORGET_KEYS = 1000;

/** A request whose caller or node is gone has nobody else to close it, and would go unbilled. */
@Injectable()
export class Housekeeping {
  private readonly closing = new SerialTask('CloseOverdue', () => this.closer.catchUp());
  private readonly forgetting = new SerialTask('ForgetKeys', () => this.forgetOldKeys());

  constructor(
    private readonly database: Database,
    private readonly closer: RequestCloser,
  ) {}

  @Interval(1000)
  closeOverdue(): void {
    this.closing.wake();
  }

  @Interval(60_000)
  forgetKeys(): void {
    this.forgetting.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.closing.stop(), this.forgetting.stop()]);
  }

  async forgetOldKeys(): Promise<boolean> {
    const deleted = await this.database.run((db) => db.idempotencyKeys.deleteExpired(FORGET_KEYS));
    return deleted === FORGET_KEYS;
  }
}
