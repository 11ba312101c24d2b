/** Statuses after which a send has stored nothing. */
const REFUSALS = [400, 401, 402, 403, 413, 415, 422, 429];

export function characters(text) {
  return [...text].length;
}

export function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** Gives a function from a key to its items. */
export function indexBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return (key) => groups.get(key) ?? [];
}

/**
 * The calls that the engine answered. A claim raises a segment's attempt, or repeats it after a
 * refund, and commits before its call. So a call with a higher attempt proves a later claim,
 * whenever it reached the engine.
 */
function answersOf(calls) {
  const callsOf = indexBy(calls, segmentOf);
  return calls
    .filter(({ answer }) => answer !== null)
    .map((call) => ({
      ...call,
      superseded: callsOf(segmentOf(call)).some(({ attempt }) => attempt > call.attempt),
    }));
}

export function countSuperseded(calls) {
  return answersOf(calls).filter(({ superseded }) => superseded).length;
}

function segmentOf({ requestId, index }) {
  return `${requestId} ${index}`;
}

/** Everything that the callers, the engine and the ledger know of each submission. */
export function casesOf({ submissions, exchanges, calls, ledger }) {
  const exchangesOf = indexBy(exchanges, ({ submission }) => submission);
  const callsOf = indexBy(calls, ({ submission }) => submission);
  const recordsOf = indexBy(ledger, ({ requestId }) => requestId);
  return submissions.map((submission) => {
    const [own, ownCalls] = [exchangesOf(submission.id), callsOf(submission.id)];
    const admitted = distinct([
      ...own.map(({ view, record }) => view?.id ?? record?.requestId),
      ...ownCalls.map(({ requestId }) => requestId),
    ]);
    return {
      submission,
      exchanges: own,
      replies: own.filter(({ view }) => view).sort((a, b) => a.to - b.to),
      answersTo: indexBy(answersOf(ownCalls), ({ index }) => index),
      /** The ids that are known to have been stored. */
      admitted,
      refused: own.filter(({ kind }) => kind === 'send').every(storedNothing),
      records: distinct([...admitted, ...own.map(({ maybeId }) => maybeId)]).flatMap(recordsOf),
    };
  });
}

function storedNothing({ status, code }) {
  return REFUSALS.includes(status) || code === 'unavailable' || code === 'not_connected';
}

function distinct(ids) {
  return [...new Set(ids.filter(Boolean))];
}
