import { retryWhileUnavailable } from '../database/retry-while-unavailable.js';
import { DatabaseUnavailableError, DomainError } from '../platform/errors.js';
import { withTimeout } from '../platform/with-timeout.js';
import type { AdmittedRequest } from './submission.js';

/** How long past its deadline a caller waits for a slow database. The promise is 2 s. */
export const DATABASE_GRACE_MS = 1700;
/** Reading a large request takes time even on a healthy server. */
const GRACE_MS_A_SEGMENT = 0.25;

/** The one refusal after which a request may still run and be billed. */
export function outcomeUnknown(requestId: string): DomainError {
  return new DomainError(
    'outcome_unknown',
    'The database stopped answering. The request may have been admitted, and may be billed. ' +
      'Read it by its requestId, or send it again with the same Idempotency-Key.',
    { requestId },
  );
}

/** Retries through an outage until `until`. A plain 503 would say that nothing was stored. */
export function retryAfterAdmission<T>(
  { id, segments }: AdmittedRequest,
  until: number,
  work: () => Promise<T>,
): Promise<T> {
  const giveUpAt =
    Math.max(until, performance.now()) + DATABASE_GRACE_MS + segments * GRACE_MS_A_SEGMENT;
  const tries = retryWhileUnavailable(giveUpAt, work).catch((error: unknown) => {
    throw error instanceof DatabaseUnavailableError ? outcomeUnknown(id) : error;
  });
  return withTimeout(giveUpAt - performance.now(), tries, () => {
    throw outcomeUnknown(id);
  });
}
