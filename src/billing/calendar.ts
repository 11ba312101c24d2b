/** A UTC date as YYYY-MM-DD. */
function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** The first day of the UTC month that lies `ahead` months from `time`. */
export function monthOf(time: Date, ahead: number = 0): string {
  return dayOf(new Date(Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + ahead)));
}

export function isDay(value: unknown): value is string {
  if (typeof value !== 'string' || !/^[1-8]\d{3}-\d\d-\d\d$/.test(value)) return false;
  const time = new Date(value);
  return !Number.isNaN(time.getTime()) && dayOf(time) === value;
}
