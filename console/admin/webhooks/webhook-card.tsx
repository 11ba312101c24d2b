import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Fanfold } from '../../shared/client.js';
import { Dialog, DialogButton } from '../../shared/dialog.js';
import { Field } from '../../shared/form.js';
import { Card } from '../../shared/page.js';
import { type Account, ACCOUNTS } from '../admin-api.js';
import { Secret } from '../secret.js';

export function WebhookCard({ account, reload }: { account: Account; reload: () => void }): VNode {
  const { id, webhookUrl } = account;
  const [secret, setSecret] = useState<string>();

  async function change(fanfold: Fanfold, body: object): Promise<void> {
    const saved = await fanfold.call<{ webhookSecret?: string }>('PATCH', `${ACCOUNTS}/${id}`, {
      body,
    });
    if (saved.webhookSecret) setSecret(saved.webhookSecret);
  }

  return (
    <Card
      title="Webhook"
      about={
        webhookUrl ??
        'None. One tells the customer when a background request ends or the quota is reached.'
      }
      actions={
        <>
          <DialogButton label="Set address">
            <Dialog
              title="Set the webhook’s address"
              submit="Save"
              labels={{ webhookUrl: 'the address' }}
              reload={reload}
              act={(fanfold, values) => change(fanfold, { webhookUrl: values.text('webhookUrl') })}
            >
              <Field
                label="Address"
                name="webhookUrl"
                type="url"
                hint="A new address gets a new signing secret."
                defaultValue={webhookUrl ?? ''}
                required
              />
            </Dialog>
          </DialogButton>
          {webhookUrl && (
            <>
              <DialogButton label="New secret">
                <Dialog
                  title="Replace the signing secret?"
                  submit="Replace"
                  danger
                  act={(fanfold) => change(fanfold, { rotateWebhookSecret: true })}
                >
                  <p>
                    The old secret signs for one more day, so that the customer can change over.
                  </p>
                </Dialog>
              </DialogButton>
              <DialogButton label="Turn off">
                <Dialog
                  title="Turn off the webhook?"
                  submit="Turn off"
                  danger
                  reload={reload}
                  act={(fanfold) => change(fanfold, { webhookUrl: null })}
                >
                  <p>The customer gets no more events.</p>
                </Dialog>
              </DialogButton>
            </>
          )}
        </>
      }
    >
      {secret && (
        <Secret label="Signing secret" value={secret} onDone={() => setSecret(undefined)} />
      )}
    </Card>
  );
}
