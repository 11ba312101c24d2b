// Shows that splitting is linear: `npm run build && node bench/split.js`.
import { split } from '../dist/src/text/split.js';

const SIZES = [100_000, 1_000_000];
const MAX_RATIO = 12;
const ROUNDS = 7;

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

/** Processor time, which other programs on the machine disturb less than they do elapsed time. */
function cost(document, format) {
  const options = { format, maxSegmentCharacters: 500, newlines: 'split', sourceLang: 'en' };
  const before = process.cpuUsage();
  split(document, { ...options, shield: true });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median. A small document is split many times, so that both sizes pay for their garbage. */
function medianCost(piece, format, size) {
  const document = piece.repeat(Math.floor(size / piece.length));
  const repeats = Math.max(...SIZES) / size;
  const rounds = Array.from({ length: ROUNDS }, () => {
    let total = 0;
    for (let repeat = 0; repeat < repeats; repeat++) total += cost(document, format);
    return total / repeats;
  });
  return rounds.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
}

const rows = {};
for (const [name, format, piece] of SAMPLES) {
  const [small, large] = SIZES.map((size) => medianCost(piece, format, size));
  const round = (value) => Number(value.toFixed(1));
  rows[name] = {
    '100,000 (ms)': round(small),
    '1,000,000 (ms)': round(large),
    ratio: round(large / small),
  };
  if (large / small > MAX_RATIO) process.exitCode = 1;
}
console.table(rows);
