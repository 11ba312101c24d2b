import type { VNode } from 'preact';
import type { QuotaReport } from '../shared/client.js';
import { count, day, plural } from '../shared/format.js';
import { Card } from '../shared/page.js';

export function QuotaCard({ quota }: { quota: QuotaReport }): VNode {
  const { monthlyCharacterLimit: limit, remainingCharacters: left } = quota;
  if (limit === null || left === null) return <Card title="Quota" about="No monthly limit." />;
  const parts = [
    ['Used', quota.usedCharacters],
    ['Reserved', quota.reservedCharacters],
    ['Left', left],
  ] as const;
  return (
    <Card
      title="Quota"
      about={`${plural(limit, 'character')} a month. It resets on ${day(quota.resetsAt)}.`}
    >
      <div class="quota-bar" aria-hidden="true">
        {parts.map(([title, characters]) => (
          <i key={title} data-part={title} style={{ flexGrow: characters }} />
        ))}
      </div>
      <dl class="quota-parts">
        {parts.map(([title, characters]) => (
          <div key={title}>
            <dt>
              <i data-part={title} />
              {title}
            </dt>
            <dd>{count(characters)}</dd>
          </div>
        ))}
      </dl>
      {left === 0 && <p class="bad">No quota is left, so new requests are refused.</p>}
      {quota.reservedCharacters > 0 && (
        <p class="muted">
          Reserved characters belong to unfinished work. Those that are not billed come back.
        </p>
      )}
    </Card>
  );
}
