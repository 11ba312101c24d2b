import { ConnectionError, errorOf, FanfoldError, type Problem } from './errors.js';
import { type Call, type Http, parseJson } from './http.js';
import type { RequestEvent, RequestSummary, RequestView, SegmentView } from './types.js';

export function requestPath(id: string, action = ''): string {
  return `/v1/requests/${encodeURIComponent(id)}${action}`;
}

/**
 * The events of one request, over as many connections as it takes, and then its result. The first
 * call must be safe to repeat. `done` has the segments that have been yielded as done, by earlier
 * requests for the same document too; those are left out.
 */
export async function* follow(
  http: Http,
  first: Call,
  done = new Set<number>(),
): AsyncGenerator<RequestEvent, RequestView> {
  const { signal } = first;
  const seen = new Set(done);
  let id: string | undefined;
  for (const retry = http.retry(signal); ;) {
    try {
      const call: Call = id ? { method: 'GET', path: requestPath(id), signal } : first;
      for await (const { event, data } of http.events(call)) {
        if (event === 'error') throw errorOf(parseJson(data) as Problem);
        if (event === 'result') return parseJson(data) as RequestView;
        if (event === undefined) retry.reset();
        if (event === 'request' && id === undefined) {
          const request = parseJson(data) as RequestSummary;
          id = request.id;
          retry.reset();
          yield { type: 'request', request };
        }
        if (event === 'segment') {
          const segment = parseJson(data) as SegmentView;
          if (seen.has(segment.index)) continue;
          seen.add(segment.index);
          if (segment.status === 'done') done.add(segment.index);
          retry.reset();
          yield { type: 'segment', segment };
        }
      }
      throw new ConnectionError('The answer broke off before the result.');
    } catch (error) {
      if (error instanceof FanfoldError) error.requestId ??= id;
      await retry.after(error, true);
    }
  }
}
