import { $, element } from './dom.js';
import { count } from './format.js';
import { drawCells, drawSwatch } from './grid.js';

const LABELS = {
  done: 'Done',
  pending: 'Waiting',
  timed_out: 'Timed out',
  failed: 'Failed',
  cancelled: 'Cancelled',
};
const BLOCK_LINES = 100;

let statuses = [];
let lines = [];
let language = '';
let selected = -1;
let layout;
let frame;

export function startSegments({ counts: { total }, targetLang }) {
  statuses = Array(total).fill('pending');
  language = targetLang ?? '';
  selected = -1;
  lines = statuses.map((_, index) => {
    const line = element('div', { className: 'line' });
    line.dataset.number = index + 1;
    return line;
  });
  $('lines').replaceChildren();
  for (let at = 0; at < total; at += BLOCK_LINES) {
    const block = element('div', { className: 'block' }, ...lines.slice(at, at + BLOCK_LINES));
    block.style.setProperty('--lines', block.childElementCount);
    $('lines').append(block);
  }
  draw();
}

export function addSegment({ index, status, source, result, error }) {
  statuses[index] = lines[index].dataset.status = status;
  lines[index].replaceChildren(
    status === 'done'
      ? element('p', { className: 'result', dir: 'auto', lang: language }, result)
      : element('small', {}, LABELS[status], error ? ` · ${error.message}` : ''),
    element('p', { className: 'source', dir: 'auto' }, source),
  );
  drawSoon();
}

/** However many segments arrive, the grid is drawn once a frame. */
function drawSoon() {
  frame ??= requestAnimationFrame(() => {
    frame = undefined;
    draw();
  });
}

function draw() {
  if ($('grid').clientWidth === 0) return;
  layout = drawCells($('grid'), statuses, selected);
  const tally = new Map(Object.keys(LABELS).map((status) => [status, 0]));
  for (const status of statuses) tally.set(status, tally.get(status) + 1);
  $('run-done').textContent = `${count(tally.get('done'))} of ${count(statuses.length)}`;
  const present = [...tally].filter(([, number]) => number > 0);
  $('legend').replaceChildren(
    ...present.map(([status, number]) =>
      element(
        'li',
        {},
        drawSwatch(element('canvas'), status),
        `${LABELS[status]} `,
        element('b', {}, count(number)),
      ),
    ),
  );
  const at = Math.max(selected, 0);
  Object.assign($('grid'), {
    ariaValueMax: statuses.length,
    ariaValueNow: at + 1,
    ariaValueText: `${at + 1} of ${statuses.length}: ${LABELS[statuses[at]] ?? 'None'}`,
  });
}

function select(index) {
  if (lines[index] === undefined) return;
  lines[selected]?.removeAttribute('aria-current');
  selected = index;
  lines[index].ariaCurrent = 'true';
  lines[index].scrollIntoView({ block: 'nearest' });
  drawSoon();
}

$('grid').addEventListener('click', ({ offsetX, offsetY }) => {
  const { pitch, columns } = layout;
  const column = Math.min(Math.floor(offsetX / pitch), columns - 1);
  select(Math.floor(offsetY / pitch) * columns + column);
});

$('grid').addEventListener('keydown', (event) => {
  const { columns } = layout;
  const step = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
    Home: -Infinity,
    End: Infinity,
  }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  select(Math.max(0, Math.min(selected + step, lines.length - 1)));
});

$('next-gap').addEventListener('click', () => {
  const gapAfter = (start) => statuses.findIndex((status, at) => at > start && status !== 'done');
  const next = gapAfter(selected);
  select(next === -1 ? gapAfter(-1) : next);
});

new ResizeObserver(drawSoon).observe($('segments'));
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawSoon);
