import { read } from './api.js';
import { $, bar, element, row, say } from './dom.js';
import { count, duration, plural } from './format.js';

const READINGS = 60;

const tiles = [
  ['depth', count, 'Queue depth', 'Segments that wait for a worker'],
  ['oldestWaitMs', duration, 'Oldest wait', 'Age of the oldest waiting request'],
  ['liveLeases', count, 'Live leases', 'Segments being worked on'],
  ['settlementLagMs', duration, 'Settlement lag', 'How far the ledger is behind'],
].map(([name, format, title, note]) => {
  const figure = element('dd', { id: name }, '–');
  const trend = element('dd', { className: 'trend', ariaHidden: 'true' });
  const parts = [
    element('dt', {}, title),
    figure,
    element('dd', { className: 'note' }, note),
    trend,
  ];
  $('measures').append(element('div', { className: 'card' }, ...parts));
  return { name, format, figure, trend };
});

let reports = [];

export async function refreshQueue(signal) {
  const report = await read('admin/queue', signal).catch((error) => {
    if (!signal.aborted) say('queue-state', 'Not live: these are the last figures that arrived.');
    throw error;
  });
  reports = [...reports, report].slice(-READINGS);
  say(
    'queue-state',
    `Live, for all accounts. The charts show the last ${READINGS} readings, one a second.`,
  );

  for (const { name, format, figure, trend } of tiles) {
    const values = reports.map((each) => each[name]);
    const most = Math.max(1, ...values);
    figure.textContent = format(report[name]);
    trend.replaceChildren(...values.map((value) => bar(value / most)));
  }

  const { engines, failedSettlements: failed } = report;
  say(
    'failed-settlements',
    failed > 0
      ? `${plural(failed, 'request')} could not be settled. GET /v1/admin/requests gives the cause.`
      : '',
  );
  $('no-engines').hidden = engines.length > 0;
  $('engine-loads').replaceChildren(
    ...engines.map(({ engine, depth, oldestWaitMs, liveLeases }) =>
      row([engine], [count(depth), duration(oldestWaitMs), count(liveLeases)]),
    ),
  );
}
