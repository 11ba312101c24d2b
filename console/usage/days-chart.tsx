import type { VNode } from 'preact';
import type { UsageReport } from '../shared/client.js';
import { compact, day, money, plural } from '../shared/format.js';

const DAY_MS = 86_400_000;

/** A bar for each day. Screen readers get the table beside it instead. */
export function DaysChart({ usage: { from, to, days, currency } }: { usage: UsageReport }): VNode {
  const top = roundedUp(Math.max(2, ...days.map((one) => one.inputCharacters)));
  const month = Array.from({ length: (Date.parse(to) - Date.parse(from)) / DAY_MS }, (_, index) =>
    days.find(({ date }) => new Date(date).getUTCDate() === index + 1),
  );
  return (
    <div class="chart" aria-hidden="true">
      <div class="chart-scale">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{compact(tick)}</span>
        ))}
      </div>
      <div class="chart-days">
        {month.map((totals, index) => (
          <div
            key={index}
            data-day={index + 1}
            title={
              totals &&
              `${day(totals.date)}: ${plural(totals.inputCharacters, 'character')}, ${money({ ...totals, currency })}`
            }
          >
            {totals && <i style={{ height: `${(100 * totals.inputCharacters) / top}%` }} />}
          </div>
        ))}
      </div>
    </div>
  );
}

/** To a number whose half is round too. */
function roundedUp(number: number): number {
  const step = 2 * 10 ** Math.floor(Math.log10(number / 2));
  return step * Math.ceil(number / step);
}
