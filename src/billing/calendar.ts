import { isISO8601 } from 'class-validator';

/** The first day of the UTC month that lies `ahead` months from `time`, as YYYY-MM-DD. */
export function monthOf(time: Date, ahead: number = 0): string {
  const first = new Date(Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + ahead));
  return first.toISOString().slice(0, 10);
}

export function isDay(value: unknown): value is string {
  return isISO8601(value, { strict: true }) && /^[1-8]\d{3}-\d\d-\d\d$/.test(String(value));
}
