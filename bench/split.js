// Shows that splitting is linear: `npm run build && node bench/split.js`.
import { split } from '../dist/src/documents/split.js';
import { median } from './harness/report.js';

const SIZES = [100_000, 1_000_000];
const MAX_RATIO = 12;
const ROUNDS = 15;
const OPTIONS = { maxSegmentCharacters: 500, newlines: 'split', sourceLang: 'en', shield: true };

const PROSE =
  'Dr. Reed sent {count} boxes to the harbour. They arrived on 3 May, e.g. by the early ferry! ';
const cue = (separator) =>
  `1\n00:00:01${separator}000 --> 00:00:03${separator}000\n<i>The ferry</i> leaves the harbour\nwell before sunrise.\n\n`;

/** A name, a format, and a piece that is repeated up to each size. */
const SAMPLES = [
  ['text', 'text', `${PROSE.repeat(8)}\n\n`],
  [
    'html',
    'html',
    `<p class="a">${PROSE}See <a href="/b" title="A map">the <b>map</b></a> &amp; go.</p>\n`,
  ],
  [
    'markdown',
    'markdown',
    `## Boats\n\n${PROSE}\nSee **the [map](b.md)** and \`go\`.\n\n- ${PROSE}\n\n| Day | Load |\n|-|-|\n| 1 | ${PROSE} |\n\n`,
  ],
  ['srt', 'srt', cue(',')],
  ['vtt', 'vtt', cue('.')],
  ['one line, Latin', 'text', 'abcdefghij'],
  ['one line, Thai', 'text', 'วันนี้ฝนตกหนักมากเราจึงอยู่บ้าน'],
];

/**
 * Processor time, which other programs on the machine disturb less than they do elapsed time.
 * A small document is split many times, so that each size is timed for as long.
 */
function cost(piece, format, size) {
  const document = piece.repeat(Math.floor(size / piece.length));
  const options = { ...OPTIONS, format };
  const repeats = Math.max(...SIZES) / size;
  const before = process.cpuUsage();
  for (let repeat = 0; repeat < repeats; repeat++) split(document, options);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / repeats;
}

const rows = {};
for (const [name, format, piece] of SAMPLES) {
  // The sizes take turns, and each round gives a ratio, so that a busy spell weighs on both.
  const rounds = Array.from({ length: ROUNDS }, () =>
    SIZES.map((size) => cost(piece, format, size)),
  );
  const [small, large] = SIZES.map((_, at) => median(rounds.map((costs) => costs[at])));
  const ratio = median(rounds.map(([first, second]) => second / first));
  const round = (value) => Number(value.toFixed(1));
  rows[name] = {
    '100,000 (ms)': round(small),
    '1,000,000 (ms)': round(large),
    ratio: round(ratio),
  };
  if (ratio > MAX_RATIO) process.exitCode = 1;
}
console.table(rows);
