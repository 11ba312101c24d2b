import type { Connection } from '../../database/connection.js';
import { invalidRequest } from '../../platform/errors.js';
import { newSigningKey, secretOf } from './signature.js';

interface WebhookChange {
  webhookUrl?: string | null;
  rotateWebhookSecret?: boolean;
}

/**
 * Sets an account's webhook, in the caller's transaction, and returns the secret if there is a new
 * one. The same URL keeps its secret, so that saving a form again does not lock the receiver out.
 */
export async function configureWebhook(
  db: Connection,
  accountId: string,
  { webhookUrl, rotateWebhookSecret }: WebhookChange,
): Promise<string | undefined> {
  if (webhookUrl === undefined && !rotateWebhookSecret) return undefined;
  const current = await db.accounts.lockWebhookUrl(accountId);
  const url = webhookUrl === undefined ? current : webhookUrl;
  if (url === null) {
    if (rotateWebhookSecret) throw invalidRequest('rotateWebhookSecret needs a webhookUrl.');
    await db.accounts.setWebhook(accountId, null, null);
    return undefined;
  }
  if (url === current && !rotateWebhookSecret) return undefined;
  const key = newSigningKey();
  if (url === current) await db.accounts.rotateWebhookKey(accountId, key);
  else await db.accounts.setWebhook(accountId, url, key);
  return secretOf(key);
}
