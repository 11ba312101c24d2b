import { OPERATION_LIMIT_MS } from '../database/database.js';
import { invalidRequest } from '../platform/errors.js';
import { Optional } from '../platform/http/parameters.js';
import { MustBe } from '../platform/rules.js';
import { isDay } from './calendar.js';

export class Period {
  @Optional({ format: 'date', description: 'The first UTC date of admission to include.' })
  @MustBe('a date such as 2027-01-31', isDay)
  from?: string;

  @Optional({ format: 'date', description: 'The first UTC date of admission to exclude.' })
  @MustBe('a date such as 2027-01-31', isDay)
  to?: string;
}

/** An admission that read the clock just before a period ended may not have committed yet. */
const LAST_ADMISSION_MS = 2 * OPERATION_LIMIT_MS;

/** Whether nothing more can be admitted or adjusted before the date `to`. */
export function hasEnded(to: string, now: Date): boolean {
  return now.getTime() >= Date.parse(to) + LAST_ADMISSION_MS;
}

export function assertInOrder({ from, to }: Period): void {
  if (from === undefined || to === undefined || from <= to) return;
  throw invalidRequest(`from (${from}) must not be after to (${to}).`);
}
