import { call, read } from './api.js';
import { $, bar, element, row, save, say } from './dom.js';
import { compact, count, money, plural, utc } from './format.js';

const DAY_MS = 86_400_000;
const LATEST_RECORDS = 10;

/** The first day of the month that was asked for. None is the server's present month. */
let wanted;
let thisMonth;
let shown;

const periodOf = ({ from, to }) => new URLSearchParams({ from, to });

function monthAfter(day, months) {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months);
  return date.toISOString().slice(0, 10);
}

export async function refreshUsage(signal) {
  const period = wanted ? periodOf({ from: wanted, to: monthAfter(wanted, 1) }) : '';
  const usage = await read(`usage?${period}`, signal);
  const latest = `${periodOf(usage)}&order=desc&limit=${LATEST_RECORDS}`;
  const { data: records } = await read(`metering-records?${latest}`, signal);
  shown = usage;
  if (wanted === undefined) thisMonth = usage.from;
  showTotals(usage);
  showDays(usage);
  $('records').replaceChildren(...records.map(rowOf));
  $('no-records').hidden = records.length > 0;
  $('csv').disabled = records.length === 0;
}

function showTotals(usage) {
  const { from, final, inputCharacters: used, monthlyCharacterLimit: limit } = usage;
  say('month', utc(from, { month: 'long', year: 'numeric' }));
  say(
    'month-state',
    final
      ? 'Final: every request is settled.'
      : 'So far, with the requests that are not settled yet.',
  );
  $('earlier').disabled = false;
  $('later').disabled = from === thisMonth;
  say('usage-characters', count(used));
  say('usage-requests', count(usage.requests));
  say('usage-cost', money(usage));
  $('quota-bar').hidden = limit === null;
  if (limit === null) {
    say('quota', 'No limit');
    say('quota-left');
    return;
  }
  $('quota-bar').value = used < limit ? used / limit : 1;
  say('quota', used < limit ? `${Math.floor((100 * used) / limit)}% used` : 'Used up');
  say('quota-left', `${count(Math.max(0, limit - used))} of ${count(limit)} left`);
}

function showDays({ from, to, days }) {
  const most = Math.max(2, ...days.map((day) => day.inputCharacters));
  const unit = 10 ** Math.floor(Math.log10(most / 2));
  const top = 2 * unit * Math.ceil(most / 2 / unit);
  const ticks = days.length > 0 ? [top, top / 2, 0] : [];
  $('scale').replaceChildren(...ticks.map((tick) => element('span', {}, compact(tick))));
  $('no-days').hidden = days.length > 0;
  $('days').replaceChildren();
  for (let time = Date.parse(from); time < Date.parse(to); time += DAY_MS) {
    const column = $('days').appendChild(element('div'));
    column.dataset.day = new Date(time).getUTCDate();
    const day = days.find(({ date }) => Date.parse(date) === time);
    if (day === undefined) continue;
    const figures = [
      plural(day.inputCharacters, 'character'),
      plural(day.requests, 'request'),
      money({ ...shown, ...day }),
    ];
    column.role = 'img';
    column.title = `${utc(time, { month: 'long', day: 'numeric' })}: ${figures.join(', ')}`;
    column.append(bar(day.inputCharacters / top));
  }
}

function rowOf(record) {
  const { requestedAt, requestId, engine, outcome, billedSegments, totalSegments } = record;
  const ending = billedSegments < totalSegments ? 'Partial' : 'Completed';
  return row(
    [
      utc(requestedAt, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' }),
      element('span', { className: 'id' }, requestId),
      engine,
      outcome === 'cancelled' ? 'Cancelled' : ending,
    ],
    [
      `${count(billedSegments)} of ${count(totalSegments)}`,
      count(record.inputCharacters),
      money(record),
    ],
  );
}

for (const [id, months] of [
  ['earlier', -1],
  ['later', 1],
]) {
  $(id).addEventListener('click', () => {
    const month = monthAfter(wanted ?? thisMonth, months);
    wanted = month < thisMonth ? month : undefined;
    dispatchEvent(new Event('refresh'));
  });
}

$('csv').addEventListener('click', async () => {
  const name = `metering-records-${shown.from.slice(0, 7)}.csv`;
  try {
    const reply = await call(`metering-records?${periodOf(shown)}`, {
      headers: { Accept: 'text/csv' },
    });
    save(await reply.blob(), name);
  } catch (error) {
    say('notice', `The CSV was not downloaded. ${error.message}`);
  }
});
