import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '../../test/support/until.js';

/** Sends at random moments, whatever the answers, as independent callers do. The total is fixed. */
export function arrive<T>(perSecond: number, seconds: number, send: () => Promise<T>) {
  return Promise.all(
    times(Math.round(perSecond * seconds), () => sleep(Math.random() * seconds * 1000).then(send)),
  );
}

/** The percentage of `items` that match. */
export function percent<T>(items: T[], matches: (item: T) => boolean) {
  return (100 * items.filter(matches).length) / items.length;
}
