const languages = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

export const count = new Intl.NumberFormat('en').format;
export const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** Exact: the amount stays a decimal string, since it may not fit a double. */
export function money({ amountMicros, currency }) {
  const style = { style: 'currency', currency, maximumFractionDigits: 6 };
  return new Intl.NumberFormat('en', style).format(`${amountMicros}E-6`);
}

export function duration(ms) {
  if (ms < 59_950) return `${ms === 0 ? 0 : (ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

export function utc(date, parts) {
  return new Date(date).toLocaleString('en', { timeZone: 'UTC', hourCycle: 'h23', ...parts });
}

export function languageName(tag) {
  try {
    return languages.of(tag);
  } catch {
    // Some valid tags, such as those with a private part, have no name.
    return tag;
  }
}
