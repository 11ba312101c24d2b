import type { VNode } from 'preact';
import type { QuotaExceededError } from '../shared/client.js';
import { count, day, plural } from '../shared/format.js';
import { useData } from '../shared/use-data.js';

/** Says why the quota refused a request, and how it stands now. */
export function QuotaRefusal({ error }: { error: QuotaExceededError }): VNode {
  const { data } = useData((fanfold, signal) => fanfold.quota({ signal }), [error], {
    everyMs: 5000,
  });
  const [, atLeast = '', needed] = /needs (at least )?(\d+)/.exec(error.message) ?? [];
  return (
    <div id="quota-refusal" role="alert">
      <p>
        {needed && `This needs ${atLeast}${plural(Number(needed), 'character')}. `}
        The monthly quota had {count(error.remainingCharacters)} left, and resets on{' '}
        {day(error.resetsAt)}.
      </p>
      {data && (
        <dl class="figures">
          <div>
            <dt>Used</dt>
            <dd>{count(data.usedCharacters)}</dd>
          </div>
          <div>
            <dt>Reserved</dt>
            <dd>{count(data.reservedCharacters)}</dd>
          </div>
          <div>
            <dt>Left</dt>
            <dd>
              {data.remainingCharacters === null ? 'No limit' : count(data.remainingCharacters)}
            </dd>
          </div>
        </dl>
      )}
      {Boolean(data?.reservedCharacters) && (
        <p class="muted">
          Unfinished requests hold what is reserved. What they do not bill comes back.
        </p>
      )}
    </div>
  );
}
