const LANGUAGES = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

export function count(number: number): string {
  return number.toLocaleString('en');
}

/** Such as "1.2M". */
export function compact(number: number): string {
  return number.toLocaleString('en', { notation: 'compact' });
}

export function plural(number: number, noun: string, nouns = `${noun}s`): string {
  return `${count(number)} ${number === 1 ? noun : nouns}`;
}

/** Exact: the amount stays a decimal string, since it may not fit a double. */
export function money({
  amountMicros,
  currency,
}: {
  amountMicros: string | bigint;
  currency: string;
}): string {
  const format = new Intl.NumberFormat('en', {
    style: 'currency',
    currency,
    maximumFractionDigits: 6,
  });
  return format.format(`${amountMicros}E-6` as Intl.StringNumericLiteral);
}

export function duration(ms: number): string {
  if (ms < 59_950) return `${ms === 0 ? 0 : (ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

export function utc(date: Date | string | number, parts: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleString('en', { timeZone: 'UTC', hourCycle: 'h23', ...parts });
}

/** Such as "January 1, 2027", in UTC as quotas and bills are. */
export function day(date: Date | string): string {
  return utc(date, { dateStyle: 'long' });
}

/** Such as "09:00:30 UTC". */
export function time(date: Date | string): string {
  return `${utc(date, { timeStyle: 'medium' })} UTC`;
}

/** Such as "Jan 1, 2027, 09:00:30", in UTC. */
export function dayAndTime(date: Date | string): string {
  return utc(date, { dateStyle: 'medium', timeStyle: 'medium' });
}

export function languageName(tag: string): string {
  try {
    return LANGUAGES.of(tag) ?? tag;
  } catch {
    // Some valid tags, such as those with a private part, have no name.
    return tag;
  }
}
