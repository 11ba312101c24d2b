/** Statuses after which a send has stored nothing. */
const REFUSALS = [400, 401, 402, 403, 409, 413, 415, 422, 429];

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

/** A call that may store a request. */
export function isSend({ kind }) {
  return kind === 'send' || kind === 'resume';
}

/**
 * Everything that the callers, the engine and the ledger know of each submission. A resume is a
 * submission too, which `resumes` an earlier one. They and the first make up a chain.
 */
export function casesOf({ submissions, exchanges, calls, ledger }) {
  const exchangesOf = indexBy(exchanges, ({ submission }) => submission);
  const callsOf = indexBy(calls, ({ submission }) => submission);
  const recordsOf = indexBy(ledger, ({ requestId }) => requestId);
  const resumesOf = indexBy(submissions, ({ resumes }) => resumes);
  const chainFrom = (first) => [first, ...resumesOf(first.id).flatMap(chainFrom)];

  return resumesOf(undefined).flatMap((first) => {
    const links = chainFrom(first);
    const shownIds = links.map(({ id }) => exchangesOf(id).map(shownId));
    // Calls name the chain only. Each request but its last was shown before it was resumed.
    const callsAt = indexBy(callsOf(first.id), ({ requestId }) => {
      const at = shownIds.findIndex((ids) => ids.includes(requestId));
      return at < 0 ? links.length - 1 : at;
    });
    const cases = links.map((submission, at) => {
      const own = exchangesOf(submission.id);
      const admitted = distinct([...shownIds[at], ...callsAt(at).map((call) => call.requestId)]);
      return {
        submission,
        exchanges: own,
        replies: own.filter(({ view }) => view).sort((a, b) => a.to - b.to),
        calls: callsAt(at),
        answersTo: indexBy(answersOf(callsAt(at)), ({ index }) => index),
        /** The ids that are known to have been stored. */
        admitted,
        refused: own.filter(isSend).every(storedNothing),
        records: distinct([...admitted, ...own.map(({ maybeId }) => maybeId)]).flatMap(recordsOf),
      };
    });
    return cases.map((one, at) =>
      Object.assign(one, { earlier: cases.slice(0, at), later: cases.slice(at + 1) }),
    );
  });
}

/** Each result that a caller saw, with the engine's answer that it is and whose that was, if any. */
export function* shownResults(one) {
  const { submission, replies } = one;
  const chain = chainOf(one);
  for (const { view } of replies) {
    for (const [index, { status, result, reused }] of view.segments.entries()) {
      if (status !== 'done' && result === null) continue;
      const isIt = ({ answer, text }) => answer === result && text === submission.sources[index];
      const ranBy = chain.find(({ answersTo }) => answersTo(index).some(isIt));
      const given = ranBy?.answersTo(index).find(isIt);
      yield { where: `segment ${index} of ${view.id}`, index, result, reused, given, ranBy };
    }
  }
}

export function chainOf(one) {
  return [...one.earlier, one, ...one.later];
}

function shownId(exchange) {
  return isTooLate(exchange) ? undefined : (exchange.view?.id ?? exchange.record?.requestId);
}

/** A resume that was answered with the record of the request that it was to resume. */
export function isTooLate({ kind, record, asked }) {
  return kind === 'resume' && record !== undefined && record.requestId === asked;
}

function storedNothing(exchange) {
  const { status, code } = exchange;
  const refused = ['unavailable', 'overloaded', 'not_connected'].includes(code);
  return refused || REFUSALS.includes(status) || isTooLate(exchange);
}

function distinct(ids) {
  return [...new Set(ids.filter(Boolean))];
}
