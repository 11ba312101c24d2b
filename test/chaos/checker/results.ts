import { characters, sum } from './cases.js';

const ENDED = ['done', 'failed'];

/** Each result that a caller saw, with the engine's answer that it is, if any. */
function* shownResults(cases) {
  for (const { submission, replies, answersTo } of cases) {
    for (const { view } of replies) {
      for (const [index, { status, result }] of view.segments.entries()) {
        if (status !== 'done' && result === null) continue;
        const given = answersTo(index).find(
          ({ answer, text, requestId }) =>
            answer === result && text === submission.sources[index] && requestId === view.id,
        );
        yield { where: `segment ${index} of ${view.id}`, result, given };
      }
    }
  }
}

export const RESULTS = {
  *'a result is one that the engine gave for that segment'(_, cases) {
    for (const { where, result, given } of shownResults(cases)) {
      if (!given) yield `${where} shows ${JSON.stringify(result)}`;
    }
  },

  *'no answer under a superseded lease is accepted'(_, cases) {
    for (const { where, given } of shownResults(cases)) {
      if (given?.superseded) yield `${where} shows attempt ${given.attempt}, but had a later claim`;
    }
  },

  *'a segment that has ended never changes'(_, cases) {
    for (const { replies } of cases) {
      const firstEnded = [];
      for (const { view, from, to } of replies) {
        for (const [index, { status, result }] of view.segments.entries()) {
          const ended = ENDED.includes(status);
          const first = ended ? (firstEnded[index] ??= { status, result, to }) : firstEnded[index];
          // A read that began before the first one returned may still show it unfinished.
          if (first === undefined || (!ended && from <= first.to)) continue;
          if (status === first.status && result === first.result) continue;
          yield `segment ${index} of ${view.id} was ${first.status} (${first.result}), then ${status} (${result})`;
        }
      }
    }
  },

  *'a reply has every segment, and counts the characters that it shows'(_, cases) {
    for (const { submission, replies } of cases) {
      for (const { id, segments, usage } of replies.map(({ view }) => view)) {
        const done = [...segments.keys()].filter((index) => segments[index].status === 'done');
        const right =
          segments.length === submission.sources.length &&
          usage.inputCharacters === sum(done, (index) => characters(submission.sources[index])) &&
          usage.outputCharacters === sum(done, (index) => characters(segments[index].result ?? ''));
        if (!right) yield `${id} shows ${segments.length} segments and ${JSON.stringify(usage)}`;
      }
    }
  },

  *'no segment gets more attempts than allowed'({ calls, rules }) {
    for (const { requestId, index, attempt } of calls) {
      if (attempt < 1 || attempt > rules.maxAttempts) {
        yield `segment ${index} of ${requestId} had attempt ${attempt}`;
      }
    }
  },
};
