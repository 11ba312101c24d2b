import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { WebhookEvent } from '../../database/entities/webhook-event.entity.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import type { Page } from '../../platform/http/paging.js';
import type { WebhookEventQuery } from './webhook-events.dto.js';

/** What an admin does with events. The settler's `WebhookDispatcher` delivers them. */
@Injectable()
export class WebhookEventsService {
  constructor(private readonly database: Database) {}

  list({ accountId, status, ...page }: WebhookEventQuery): Promise<Page<WebhookEvent>> {
    return this.database.run(async (db) => {
      if (accountId) await db.accounts.get(accountId);
      return db.webhookEvents.page({ accountId, status }, page);
    });
  }

  retry(id: string): Promise<WebhookEvent> {
    return this.database.transaction(async (db) => {
      await db.webhookEvents.makeDue(id);
      const event = await db.webhookEvents.find(id);
      if (event === null) throw new DomainError('not_found', `There is no webhook event ${id}.`);
      if ((await db.accounts.get(event.accountId)).webhookUrl === null)
        throw invalidRequest(`Account ${event.accountId} has no webhookUrl. Set one first.`);
      await db.adminChanges.record('webhook.retry', event.accountId, { eventId: id });
      return event;
    });
  }
}
