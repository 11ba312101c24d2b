import { call, eventsOf } from './api.js';
import { $, save } from './dom.js';
import { count, duration, languageName, money, plural } from './format.js';
import { addSegment, startSegments } from './segments.js';

/** Sends one request and shows it until it ends. It never rejects: a failure is shown too. */
export async function run({ query, body, type, name }) {
  const started = performance.now();
  const tick = () => ($('run-time').textContent = duration(performance.now() - started));
  const clock = setInterval(tick, 100);
  for (const id of ['run-figures', 'segments', 'download', 'next-gap']) $(id).hidden = true;
  announce('busy', 'Sending', 'The text is being split into segments.');
  $('run-title').focus();
  try {
    const headers = { Accept: 'text/event-stream', 'Content-Type': type };
    finish(await follow(await call(`requests?${query}`, { method: 'POST', headers, body })), name);
  } catch (error) {
    announce('error', $('segments').hidden ? 'Not translated' : 'Interrupted', error.message);
  } finally {
    clearInterval(clock);
    tick();
    $('cancel').hidden = true;
  }
}

async function follow(reply) {
  for await (const [event, data] of eventsOf(reply)) {
    if (event === 'request') begin(data);
    if (event === 'segment') addSegment(data);
    if (event === 'result') return data;
    if (event === 'error') throw new Error(data.detail);
  }
  throw new Error('The server stopped before the request ended.');
}

function begin(request) {
  announce('busy', 'Translating', routeOf(request));
  $('run-characters').textContent = $('run-cost').textContent = '–';
  for (const id of ['run-figures', 'segments', 'cancel']) $(id).hidden = false;
  $('cancel').onclick = () => cancel(request.id);
  startSegments(request);
  $('run').scrollIntoView({ block: 'nearest' });
}

/** The stream stays open, and brings the result of what was done. */
async function cancel(id) {
  announce('busy', 'Cancelling', 'What is done so far is kept.');
  $('run-title').focus();
  await call(`requests/${id}/cancel`, { method: 'POST' }).catch((error) => {
    if (!$('cancel').hidden) announce('busy', 'Not cancelled', error.message);
  });
}

function finish(result, name) {
  const { status, partial, counts, usage, text } = result;
  if (!partial) announce('done', 'Translated', routeOf(result));
  else if (status === 'cancelled') announce('cancelled', 'Cancelled', gapsOf(counts));
  else if (counts.done > 0) announce('partial', 'Partly translated', gapsOf(counts));
  else announce('error', 'Not translated', gapsOf(counts));
  $('run-characters').textContent = count(usage.inputCharacters);
  $('run-cost').textContent = money(result);
  $('next-gap').hidden = !partial;
  $('download').hidden = partial && counts.done === 0;
  $('download').onclick = () => {
    const suffix = `.${result.targetLang ?? result.engine}${partial ? '.partial' : ''}`;
    const file = new Blob([markOf(text), text], { type: 'application/octet-stream' });
    save(file, name.replace(/(\.[^.]*)?$/, `${suffix}$&`));
  };
}

/** A download is in UTF-8. A byte order mark overrules a page that still names another charset. */
function markOf(text) {
  return /<meta[^<>]{0,200}charset=["']?(?!utf-8)\w/i.test(text.slice(0, 8192)) ? '\ufeff' : '';
}

function routeOf({ sourceLang, targetLang, engine }) {
  if (targetLang === null) return `With ${engine}`;
  const from = [null, 'und'].includes(sourceLang) ? 'Into' : `${languageName(sourceLang)} to`;
  return `${from} ${languageName(targetLang)}, with ${engine}`;
}

function gapsOf({ total, done, failed }) {
  const gaps = `${plural(total - done, 'segment')} left in the original.`;
  return done + failed === total
    ? gaps
    : `${gaps} Any that a worker had begun may still finish and add to the cost.`;
}

function announce(state, title, detail) {
  $('run').dataset.state = state;
  $('run-title').textContent = title;
  $('run-detail').textContent = detail;
}
