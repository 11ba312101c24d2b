import { read } from './api.js';
import { $, bar, row, say } from './dom.js';
import { count, duration, plural } from './format.js';

const READINGS = 60;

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

  for (const tile of document.querySelectorAll('[data-measure]')) {
    const { measure } = tile.dataset;
    const values = reports.map((each) => each[measure]);
    const most = Math.max(1, ...values);
    const format = measure.endsWith('Ms') ? duration : count;
    tile.querySelector('dd').textContent = format(report[measure]);
    tile.querySelector('.trend').replaceChildren(...values.map((value) => bar(value / most)));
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
