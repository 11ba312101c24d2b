import { secrets, Unauthorized } from './api.js';
import { $, say } from './dom.js';
import { refreshEngines } from './engines.js';
import './order.js';
import { refreshQueue } from './queue.js';
import { refreshUsage } from './usage.js';

const VIEWS = new Map([
  ['translate', { secret: 'key', refresh: refreshEngines, everyMs: 5000 }],
  ['usage', { secret: 'key', refresh: refreshUsage, everyMs: 10_000 }],
  ['queue', { secret: 'token', refresh: refreshQueue, everyMs: 1000 }],
]);

const GATES = {
  key: [
    'API key',
    'Paste a key, or open the link that “npm start” prints. It is kept in this tab only.',
  ],
  token: [
    'Admin token',
    'The queue is for operators. Paste the token from ADMIN_TOKEN, or from the file that “npm start” names.',
  ],
};

let visit = new AbortController();

function currentView() {
  const name = location.hash.slice(1);
  return VIEWS.has(name) ? name : 'translate';
}

/** A fragment is never sent to a server. It leaves the address bar before anything else happens. */
function takeKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return;
  history.replaceState(null, '', location.pathname);
  secrets.setItem('key', key);
}

function show(refusal) {
  visit.abort();
  visit = new AbortController();
  takeKeyFromLink();
  const name = currentView();
  const { secret } = VIEWS.get(name);
  const open = Boolean(secrets.getItem(secret));
  for (const link of document.querySelectorAll('nav a')) {
    const current = link.hash === `#${name}`;
    link.ariaCurrent = current ? 'page' : null;
    $(`${link.hash.slice(1)}-view`).hidden = !(current && open);
    if (current) document.title = `${link.textContent} · Fanfold`;
  }
  $('sign-out').hidden = secrets.length === 0;
  $('gate').hidden = open;
  [$('gate-title').textContent, $('gate-help').textContent] = GATES[secret];
  say('notice');
  say('gate-notice', refusal);
  if (open) keepFresh(name, visit.signal);
  else $('secret').focus();
}

/** Refreshes a view until it is left. A tab that nobody looks at asks for nothing. */
async function keepFresh(name, signal) {
  const { refresh, everyMs } = VIEWS.get(name);
  while (!signal.aborted) {
    const error = document.hidden ? undefined : await refresh(signal).catch((error) => error);
    if (signal.aborted) return;
    if (error instanceof Unauthorized) {
      secrets.removeItem(error.kind);
      return show(error.message);
    }
    say('notice', error && `${error.message} This page keeps trying.`);
    $(`${name}-view`).classList.toggle('stale', error !== undefined);
    await new Promise((resolve) => setTimeout(resolve, everyMs));
  }
}

$('gate').addEventListener('submit', (event) => {
  event.preventDefault();
  secrets.setItem(VIEWS.get(currentView()).secret, $('secret').value.trim());
  $('gate').reset();
  show();
});

$('sign-out').addEventListener('click', () => {
  secrets.clear();
  location.reload();
});

addEventListener('hashchange', () => show());
// A view sends `refresh` when it wants other data.
addEventListener('refresh', () => show());
document.addEventListener('visibilitychange', () => document.hidden || show());
show();
