import { Injectable, Logger } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { Endpoint } from '../../database/repositories/account.repository.js';
import type { ClaimedEvent } from '../../database/repositories/webhook-event.repository.js';
import { metrics } from '../../platform/metrics.js';
import { Settings } from '../../platform/settings/settings.js';
import { AddressPolicy } from './addresses.js';
import { type Outcome, post } from './post.js';
import { signedMessage } from './signature.js';

const GONE = 410;
/** Spreads the retries of events that failed together. */
const JITTER = 0.1;

/** Makes one attempt at a claimed event, outside any transaction, and stores how it went. */
@Injectable()
export class WebhookSender {
  private readonly logger = new Logger(WebhookSender.name);
  private readonly addresses: AddressPolicy;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {
    this.addresses = new AddressPolicy(settings.webhookAllowPrivate);
  }

  async send(event: ClaimedEvent, endpoint: Endpoint | undefined): Promise<Outcome> {
    if (endpoint === undefined) {
      const error = 'The account has no webhookUrl any more.';
      await this.fail(event, error, null);
      return { error };
    }
    const outcome = await post(endpoint.url, signedMessage(event, endpoint.keys), {
      addresses: this.addresses,
      timeoutMs: this.settings.webhookTimeoutMs,
    });
    if (outcome.error === undefined) {
      metrics.webhookAttempts.inc({ outcome: 'delivered' });
      await this.database.run((db) => db.webhookEvents.markDelivered(event.id));
    } else {
      const gone = outcome.status === GONE && (await this.turnOff(event, endpoint));
      await this.fail(event, outcome.error, gone ? null : this.retryDelay(event, outcome));
    }
    return outcome;
  }

  /** Null once the delays are used up. */
  private retryDelay({ attempts }: ClaimedEvent, { retryAfterMs = 0 }: Outcome): number | null {
    const delayMs = this.settings.webhookRetryDelaysMs[attempts - 1];
    if (delayMs === undefined) return null;
    return Math.round(Math.max(delayMs, retryAfterMs) * (1 + JITTER * Math.random()));
  }

  private async fail(event: ClaimedEvent, cause: string, retryInMs: number | null): Promise<void> {
    const { id: eventId, accountId, attempts } = event;
    metrics.webhookAttempts.inc({ outcome: retryInMs === null ? 'failed' : 'retry' });
    if (retryInMs === null)
      this.logger.warn('gave up a webhook event', { eventId, accountId, attempts, cause });
    await this.database.run((db) => db.webhookEvents.markAttemptFailed(event, cause, retryInMs));
  }

  /** Returns false, and leaves it on, if an admin has set another URL since the attempt began. */
  private turnOff({ id: eventId, accountId }: ClaimedEvent, { url }: Endpoint): Promise<boolean> {
    return this.database.transaction(async (db) => {
      const current = await db.accounts.lockWebhookUrl(accountId);
      if (current !== url) return current === null;
      await db.accounts.setWebhook(accountId, null, null);
      await db.adminChanges.record('webhook.disable', accountId, { webhookUrl: url, eventId });
      return true;
    });
  }
}
