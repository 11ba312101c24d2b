import type { VNode } from 'preact';
import type { Fanfold } from '../../shared/client.js';
import { Dialog, DialogButton } from '../../shared/dialog.js';
import type { FormValues } from '../../shared/form.js';
import { count, plural } from '../../shared/format.js';
import { Card } from '../../shared/page.js';
import { type Account, ACCOUNTS } from '../admin-api.js';
import { PLAN_LABELS, PlanFields, planOf } from './plan-fields.js';

export function PlanCard({
  account,
  offered,
  reload,
}: {
  account: Account;
  offered: string[];
  reload: () => void;
}): VNode {
  const { monthlyCharacterLimit: quota, requestsPerMinute: rate, memoryDays } = account;
  const facts = {
    'Monthly quota': quota === null ? 'No limit' : plural(quota, 'character'),
    'Requests a minute': rate === null ? 'No limit' : count(rate),
    Memory: memoryDays === 0 ? 'None' : plural(memoryDays, 'day'),
    Engines: account.engines === null ? 'Every engine' : account.engines.join(', ') || 'None',
    'Default engine': account.defaultEngine ?? 'Chosen by Fanfold',
  };
  const save = (fanfold: Fanfold, values: FormValues): Promise<unknown> =>
    fanfold.call('PATCH', `${ACCOUNTS}/${account.id}`, { body: planOf(values) });
  return (
    <Card
      title="Plan"
      actions={
        <DialogButton label="Edit plan">
          <Dialog
            title="Edit the plan"
            submit="Save"
            act={save}
            labels={PLAN_LABELS}
            reload={reload}
          >
            <PlanFields plan={account} offered={offered} />
          </Dialog>
        </DialogButton>
      }
    >
      <dl class="plan">
        {Object.entries(facts).map(([title, fact]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
