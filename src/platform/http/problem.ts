export const PROBLEM_STATUS = {
  invalid_request: 400,
  unknown_engine: 400,
  unsupported_language: 400,
  unreadable_document: 400,
  unauthorized: 401,
  quota_exceeded: 402,
  account_suspended: 403,
  not_found: 404,
  settled: 410,
  too_large: 413,
  unsupported_media_type: 415,
  idempotency_mismatch: 422,
  rate_limited: 429,
  backlog_full: 429,
  internal_error: 500,
  unavailable: 503,
  outcome_unknown: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** A refusal. Its message is the `detail`, which names the field and the cure. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    /** Further members of the body. */
    readonly members: { retryAfterSeconds?: number; [name: string]: unknown } = {},
  ) {
    super(detail);
  }

  get status(): number {
    return PROBLEM_STATUS[this.code];
  }
}
