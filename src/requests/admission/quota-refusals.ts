import { Injectable, Logger } from '@nestjs/common';
import { recordQuotaReached } from '../../billing/quota-reached.js';
import { QuotaExceededError } from '../../billing/quota.js';
import { Database } from '../../database/database.js';
import { byDeadline } from '../../platform/deadline.js';

/** Tells an account's webhook of a refusal for quota, whose own transaction is rolled back. */
@Injectable()
export class QuotaRefusals {
  private readonly logger = new Logger(QuotaRefusals.name);

  constructor(private readonly database: Database) {}

  /** Throws `error` again, once any event is written. If that fails, the next refusal writes it. */
  async report(error: unknown, accountId: string, deadline: number): Promise<never> {
    if (error instanceof QuotaExceededError && error.quota.hasWebhook) {
      const written = this.database.run((db) => recordQuotaReached(db, accountId, error.quota));
      await byDeadline(deadline, written).catch((cause: unknown) =>
        this.logger.warn('cannot write quota.reached', { accountId, cause: String(cause) }),
      );
    }
    throw error;
  }
}
