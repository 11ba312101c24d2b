import { characters, shownResults, sum } from './cases.js';

const ENDED = ['done', 'failed'];

function* allShown(cases) {
  for (const one of cases) yield* shownResults(one);
}

export const RESULTS = {
  *'a result is one that the engine gave for that segment'(_, cases) {
    for (const { where, result, given } of allShown(cases)) {
      if (!given) yield `${where} shows ${JSON.stringify(result)}`;
    }
  },

  *'no answer under a superseded lease is accepted'(_, cases) {
    for (const { where, given } of allShown(cases)) {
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
        const ran = done.filter((index) => !segments[index].reused);
        const inputOf = (indexes) => sum(indexes, (index) => characters(submission.sources[index]));
        const right =
          segments.length === submission.sources.length &&
          usage.inputCharacters === inputOf(ran) &&
          usage.reusedCharacters === inputOf(done) - inputOf(ran) &&
          usage.outputCharacters === sum(ran, (index) => characters(segments[index].result ?? ''));
        if (!right) yield `${id} shows ${segments.length} segments and ${JSON.stringify(usage)}`;
      }
    }
  },

  *"a call has the terms of its own account's glossary, if its request names that"(
    { rules },
    cases,
  ) {
    for (const { submission, calls } of cases) {
      const due = submission.hasGlossary ? `${rules.canary} ${submission.accountId}` : '';
      for (const { requestId, glossary = [] } of calls) {
        const terms = glossary.map(({ source, target }) => `${source} ${target}`).join();
        if (terms !== due) yield `a call of ${requestId} had the terms "${terms}", not "${due}"`;
      }
    }
  },

  *'hedges stay within their share of the calls'({ calls: all, rules }) {
    const calls = all.filter(({ engine }) => engine !== 'batched');
    const hedges = calls.filter(({ hedge }) => hedge).length;
    if (hedges * 100 > (calls.length - hedges) * rules.hedgePercent) {
      yield `${hedges} of ${calls.length} calls were hedges`;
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
