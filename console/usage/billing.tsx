import './usage.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { utc } from '../shared/format.js';
import { Loaded } from '../shared/page.js';
import { useData } from '../shared/use-data.js';
import { Activity, REFRESH_MS } from './activity.js';
import { addMonths, readQuota } from './billing-api.js';
import { QuotaCard } from './quota-card.js';
import { StatementCard } from './statement-card.js';

/** An account's activity or statement, in a month that the reader chooses. */
export function Billing({
  part,
  accountId,
}: {
  part: 'activity' | 'statement';
  accountId?: string;
}): VNode {
  // The quota also says which month it is. The browser's clock may be wrong.
  const current = useData((fanfold, signal) => readQuota(fanfold, signal, accountId), [accountId], {
    everyMs: REFRESH_MS,
  });
  const [earlier, setEarlier] = useState<string>();
  return (
    <Loaded from={current}>
      {(quota) => {
        const month = earlier ?? quota.month;
        const move = (months: number): void => {
          const wanted = addMonths(month, months);
          setEarlier(wanted < quota.month ? wanted : undefined);
        };
        return (
          <>
            <div class="row months">
              <button aria-label="Earlier month" onClick={() => move(-1)}>
                ‹
              </button>
              <strong aria-live="polite">{utc(month, { month: 'long', year: 'numeric' })}</strong>
              <button aria-label="Later month" aria-disabled={!earlier} onClick={() => move(1)}>
                ›
              </button>
              <span class="muted">Times are in UTC.</span>
            </div>
            {part === 'activity' && !earlier && <QuotaCard quota={quota} />}
            {part === 'activity' ? (
              <Activity accountId={accountId} month={month} />
            ) : (
              <StatementCard accountId={accountId} month={month} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}
