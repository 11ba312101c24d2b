import { v7 as newId } from 'uuid';
import type { Connection } from '../../database/connection.js';
import { summaryOf } from '../reading/view.js';

/**
 * Closes a request and, if it `notifies`, writes its event. That needs a transaction. Of all who
 * try, one finds the request still active, so there is exactly one event.
 */
export async function closeRequest(
  db: Connection,
  id: string,
  outcome: 'completed' | 'cancelled',
  notifies: boolean,
): Promise<void> {
  const closed = await db.requests.close(id, outcome, notifies);
  if (!closed || !notifies) return;
  const request = await db.requests.get(id);
  const { accountId } = request;
  const summary = summaryOf(request, (await db.segments.tally([id])).get(id) ?? []);
  const data = { ...summary, accountId };
  await db.webhookEvents.insert({ id: newId(), accountId, type: 'request.closed', data });
}
