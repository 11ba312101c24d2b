import { duration, plural, time } from '../../shared/format.js';
import type { EngineLoad, QueueReport } from '../admin-api.js';

/** A running settler is behind by a few seconds at most. */
const LATE_SETTLEMENT_MS = 30_000;

const BY_STATUS = new Map([
  [401, 'it refused the credentials'],
  [402, 'it asked for payment'],
  [403, 'it refused access'],
  [429, 'it is limiting calls'],
  [503, 'it is down or overloaded'],
]);

const BY_CODE = new Map([
  ['engine_unavailable', 'it could not be reached'],
  ['engine_timeout', 'a call took too long'],
  ['engine_refused', 'it refused a call'],
  ['invalid_reply', 'its reply could not be read'],
]);

/** All that is wrong, a sentence for each. */
export function problemsOf({ engines, settlementLagMs, failedSettlements }: QueueReport): string[] {
  const problems = engines.flatMap((engine) => engineProblem(engine) ?? []);
  if (engines.length === 0) problems.push('No worker has published an engine yet.');
  if (settlementLagMs > LATE_SETTLEMENT_MS) {
    problems.push(`Settlement is ${duration(settlementLagMs)} behind. Check that a settler runs.`);
  }
  if (failedSettlements > 0) {
    problems.push(
      `${plural(failedSettlements, 'request')} could not be settled. “fanfold audit” gives the cause.`,
    );
  }
  return problems;
}

function engineProblem({
  engine,
  workers,
  lastSeenAt,
  pausedUntil,
  lastError,
}: EngineLoad): string | undefined {
  if (workers === 0) {
    const since = lastSeenAt ? `since ${time(lastSeenAt)}` : 'for an hour or more';
    return `The engine ${engine} has had no worker ${since}.`;
  }
  if (pausedUntil === null) return undefined;
  return `The engine ${engine} is paused until ${time(pausedUntil)}${lastError ? `: ${causeOf(lastError)}` : ''}.`;
}

export function causeOf({ code, status }: NonNullable<EngineLoad['lastError']>): string {
  const cause = BY_STATUS.get(status ?? 0) ?? BY_CODE.get(code) ?? `a call failed with “${code}”`;
  return status === null ? cause : `${cause} (HTTP ${status})`;
}
