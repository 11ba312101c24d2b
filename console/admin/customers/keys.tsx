import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ConnectionError, type Fanfold } from '../../shared/client.js';
import { Dialog, DialogButton } from '../../shared/dialog.js';
import { Field, type FormValues } from '../../shared/form.js';
import { day, dayAndTime } from '../../shared/format.js';
import { Card, Loaded } from '../../shared/page.js';
import { LongTable } from '../../shared/table.js';
import { useData } from '../../shared/use-data.js';
import { ACCOUNTS, issueKey, type Key } from '../admin-api.js';
import { Secret } from '../secret.js';

const LABELS = { name: 'the name', expiresAt: 'the day of expiry' };

export function Keys({ accountId }: { accountId: string }): VNode {
  const path = `${ACCOUNTS}/${accountId}/keys`;
  const keys = useData((fanfold, signal) => fanfold.all<Key>(path, { signal }), [path]);
  const [issued, setIssued] = useState<string>();

  async function add(fanfold: Fanfold, values: FormValues): Promise<void> {
    const [name, expiresAt] = ['name', 'expiresAt'].map((field) => values.text(field) || undefined);
    try {
      setIssued(await issueKey(fanfold, accountId, { name, expiresAt }));
    } catch (cause) {
      if (!(cause instanceof ConnectionError)) throw cause;
      throw new Error(
        'The connection failed. If a new key is in the list, nobody has seen it: revoke it.',
        { cause },
      );
    }
  }

  const revokeButton = ({ id, name, prefix }: Key): VNode => (
    <DialogButton label="Revoke" subject={name ?? prefix} class="quiet">
      <Dialog
        title={`Revoke the key ${name ?? `${prefix}…`}?`}
        submit="Revoke"
        danger
        reload={keys.reload}
        act={(fanfold) => fanfold.call('DELETE', `${path}/${id}`)}
      >
        <p>It stops working at once, and for good. The customer’s other keys go on working.</p>
      </Dialog>
    </DialogButton>
  );

  return (
    <Card
      title="Keys"
      actions={
        <DialogButton label="Add a key">
          <Dialog title="Add a key" submit="Add" act={add} labels={LABELS} reload={keys.reload}>
            <div class="fields">
              <Field label="Name" name="name" hint="Optional, such as “Web shop”." />
              <Field
                label="Expires on"
                name="expiresAt"
                type="date"
                hint="Optional. At the start of that day, in UTC."
              />
            </div>
          </Dialog>
        </DialogButton>
      }
    >
      {issued && <Secret label="New key" value={issued} onDone={() => setIssued(undefined)} />}
      <Loaded from={keys}>
        {(rows) => (
          <LongTable
            rows={rows.toReversed()}
            keyOf={({ id }) => id}
            textOf={({ name, prefix }) => `${name ?? ''} ${prefix}`}
            empty="The customer has no key yet."
            columns={[
              {
                title: 'Key',
                cell: ({ name, prefix }) => (
                  <>
                    <bdi>{name}</bdi> <span class="id">{prefix}…</span>
                  </>
                ),
              },
              { title: 'Created', cell: ({ createdAt }) => day(createdAt) },
              {
                title: 'Last used',
                cell: ({ lastUsedAt }) => (lastUsedAt ? `${dayAndTime(lastUsedAt)} UTC` : 'Never'),
              },
              { title: 'State', cell: stateOf },
              { cell: (key) => !key.revokedAt && revokeButton(key) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function stateOf({ revokedAt, expiresAt }: Key): string {
  if (revokedAt) return `Revoked on ${day(revokedAt)}`;
  if (!expiresAt) return 'Active';
  return `${Date.parse(expiresAt) > Date.now() ? 'Expires' : 'Expired'} on ${day(expiresAt)}`;
}
