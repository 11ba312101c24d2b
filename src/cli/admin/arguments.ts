import { OneAccount } from '../../accounts/accounts.dto.js';
import { isDay, monthOf } from '../../billing/calendar.js';
import type { Period } from '../../billing/period.js';
import { isId } from '../../platform/rules.js';
import { UsageError } from '../failure.js';

export type Options = Partial<Record<string, string>>;

const LISTED_BY = {
  account: 'accounts',
  key: 'keys',
  glossary: 'glossaries',
  event: 'webhook-events',
};

export function idOf(what: keyof typeof LISTED_BY, text: string): string {
  const id = text.toLowerCase();
  if (isId(id)) return id;
  throw new UsageError(
    `Name the ${what} by its id, a UUID. "fanfold ${LISTED_BY[what]} list" shows the ids.`,
  );
}

/** `--account`, and `--month` or `--from` and `--to`, as the fields of a query. */
export function scopeOf({ account, month, from, to }: Options): Period & OneAccount {
  const accountId = account === undefined ? undefined : idOf('account', account);
  if (month === undefined) return { accountId, from, to };
  const first = `${month}-01`;
  if (!isDay(first)) throw new UsageError('--month must be a month such as 2027-01.');
  return { accountId, from: first, to: monthOf(new Date(first), 1) };
}
