import { DomainError } from '../platform/errors.js';

/** How long past its deadline a caller is kept for the database's sake. The promise is 2 s. */
export const PATIENCE_MS = 1700;

/** The one refusal after which a request may still run and be billed. */
export function outcomeUnknown(requestId: string): DomainError {
  return new DomainError(
    'outcome_unknown',
    'The database stopped answering. The request may have been admitted, and may be billed. ' +
      'Read it by its requestId, or send it again with the same Idempotency-Key.',
    { requestId },
  );
}
