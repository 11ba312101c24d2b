import { BusyError, QuotaExceededError, type RequestSummary } from '../shared/client.js';
import { languageName, plural, time } from '../shared/format.js';
import { explainFailure } from './explain.js';
import type { Run } from './run.js';

export interface Status {
  state: 'busy' | 'done' | 'partial' | 'cancelled' | 'expired' | 'error';
  title: string;
  detail: string;
}

const REASONS: Record<NonNullable<RequestSummary['reason']>, string> = {
  budget: 'A limit in money was reached.',
  continued: 'Another request carried it on.',
  slow_engine: 'The deadline was too short.',
  backlog: 'The deadline passed while other work was ahead.',
  engine_paused: 'The engine is down or limits its calls.',
  no_worker: 'No worker serves this engine just now.',
  not_reduced:
    'The answers could not be combined: time or the quota ran out, or they are too long.',
  failed_segments: 'The engine failed on a part of the text.',
  cancelled: '',
};

/** Where a run stands, in words. */
export function statusOf(run: Run): Status {
  const { request, activity, error } = run;
  if (run.isBusy && run.delay !== undefined) return delayed(run);
  if (run.isBusy && run.cancelling) return busy('Cancelling', 'What is done so far is kept.');
  if (activity === 'queued') return busy('Waiting', 'It is sent when an earlier one ends.');
  if (activity === 'sending')
    return busy('Sending', request ? routeOf(request) : 'The text is being split into segments.');
  if (!request) return unsent(run);
  if (run.isSettled) return { state: 'expired', title: 'No longer kept', detail: expired(run) };
  if (error !== undefined && !run.hasResult && !run.isBusy)
    return { state: 'error', title: 'Interrupted', detail: explainFailure(error) };
  if (request.status === 'active')
    return busy(request.targetLang === null ? 'Running' : 'Translating', routeOf(request));
  return closed(request, run);
}

/** A run that this tab did not send is known by its tag or its time. */
export function nameOf({ names, request }: Run): string {
  const name = names.join(', ');
  return name || request?.tag || (request ? `Request of ${time(request.createdAt)}` : 'Text');
}

function busy(title: string, detail: string): Status {
  return { state: 'busy', title, detail };
}

function delayed({ delay, request }: Run): Status {
  if (delay instanceof BusyError) {
    return busy(
      'Waiting',
      'Fanfold cannot take more just now. This page keeps trying, at no cost.',
    );
  }
  const outlook = request
    ? 'The work goes on, and this page keeps trying.'
    : 'This page keeps trying.';
  return busy('Reconnecting', `The connection to Fanfold is lost. ${outlook}`);
}

function unsent({ error, cancelling }: Run): Status {
  if (error instanceof QuotaExceededError) {
    const title =
      error.remainingMicros === undefined ? 'Over the quota' : 'Over the spending limit';
    return { state: 'error', title, detail: 'Nothing was translated or billed.' };
  }
  if (error !== undefined)
    return { state: 'error', title: 'Not translated', detail: explainFailure(error) };
  if (cancelling) return { state: 'cancelled', title: 'Cancelled', detail: 'Nothing was billed.' };
  const detail =
    'The page was left while this file was being sent. Choose it again. If it arrived, it is not billed twice.';
  return { state: 'error', title: 'Not sent', detail };
}

function expired({ text }: Run): string {
  const copy = text === undefined ? '' : ' This page has the last copy.';
  return `Fanfold has deleted this result.${copy} Sending it again makes a new one, which is billed.`;
}

function closed(request: RequestSummary, { runningSegments: running, segments }: Run): Status {
  const { partial, status, reason, counts, targetLang } = request;
  const done = targetLang === null ? 'Done' : 'Translated';
  if (counts.total === 0) {
    const detail = 'No text was found in it, and nothing was billed.';
    return { state: 'partial', title: 'Nothing to translate', detail };
  }
  if (!partial) {
    const unchanged = segments.filter((segment) => segment?.unchanged).length;
    const others = segments.flatMap((segment) =>
      segment?.engine && segment.engine !== request.engine ? [segment.engine] : [],
    );
    const notes = [
      routeOf(request),
      others.length > 0 &&
        `${plural(others.length, 'segment')} came from ${[...new Set(others)].join(' and ')}`,
      unchanged > 0 &&
        `${plural(unchanged, 'segment was', 'segments were')} in that language already, at no cost`,
      request.usage.estimatedTokens && 'Tokens are estimated, as the engine gave no counts',
    ];
    return { state: 'done', title: done, detail: notes.filter(Boolean).join(' · ') };
  }
  const missing = counts.total - counts.done;
  const outcome = targetLang === null ? 'without an answer' : 'in the original';
  const detail = [
    reason && REASONS[reason],
    missing > 0 && `${plural(missing, 'segment is', 'segments are')} still ${outcome}.`,
    running > 0 && `A worker has ${running} of them, which will appear here and be billed.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (status === 'cancelled') return { state: 'cancelled', title: 'Cancelled', detail };
  const title = `${counts.done > 0 ? 'Partly' : 'Not'} ${done.toLowerCase()}`;
  return { state: 'partial', title, detail };
}

function routeOf({ sourceLang, targetLang, engine }: RequestSummary): string {
  if (targetLang === null) return `With ${engine}`;
  const from =
    sourceLang === null || sourceLang === 'und' ? 'Into' : `${languageName(sourceLang)} to`;
  return `${from} ${languageName(targetLang)}, with ${engine}`;
}
