import { invalidRequest } from '../platform/errors.js';
import { Optional } from '../platform/http/parameters.js';
import { isId, MustBe } from '../platform/rules.js';
import { isDay } from './calendar.js';

export class Period {
  @Optional({ format: 'date', description: 'The first UTC date of admission to include.' })
  @MustBe('a date such as 2027-01-31', isDay)
  from?: string;

  @Optional({ format: 'date', description: 'The first UTC date of admission to exclude.' })
  @MustBe('a date such as 2027-01-31', isDay)
  to?: string;
}

export class OneAccount {
  @Optional({ format: 'uuid', description: 'Every account, if left out.' })
  @MustBe("an account's id", isId)
  accountId?: string;
}

export function assertInOrder({ from, to }: Period): void {
  if (from === undefined || to === undefined || from <= to) return;
  throw invalidRequest(`from (${from}) must not be after to (${to}).`);
}
