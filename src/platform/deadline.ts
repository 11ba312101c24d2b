import { DomainError } from './errors.js';
import { withTimeout } from './with-timeout.js';

/** How long past its deadline a caller waits for a slow database. The promise is 2 s. */
export const DATABASE_GRACE_MS = 1700;

/** For work that stores nothing. `deadline` is on this process's monotonic clock. */
export function byDeadline<T>(deadline: number, work: Promise<T>): Promise<T> {
  return withTimeout(deadline + DATABASE_GRACE_MS - performance.now(), work, () => {
    throw new DomainError('unavailable', 'No answer could be given in time. Try again shortly.');
  });
}
