import { execaNode } from 'execa';
import { epubFile, officeFile, wordBody } from '../../test/support/office.js';
import { times } from '../../test/support/until.js';
import { figure, goal, median, pluck, table } from '../harness/report.js';

const CHARACTERS = 1_200_000;
const MAX_SECONDS = 5;
const MAX_MEGABYTES = 500;
const MAX_RATIO = 12;
const ROUNDS = 3;
const PARAGRAPHS_IN_CHAPTER = 30;
const ROUND_TRIP = new URL('../harness/round-trip.js', import.meta.url);

/** Phrases of about the length that Word's runs have, so that its file has as much markup. */
const PHRASES = (
  'The early ferry |left the harbour |before sunrise, |and Dr. Reed |counted the boxes |on its deck. |' +
  'Nobody spoke |until the island |came into view; |then the captain |rang his bell |twice. '
).split('|');

const BOOKS = {
  epub(paragraphs: string[][]) {
    const written = paragraphs.map(
      (phrases) =>
        `<p>${phrases.map((text, at) => (at % 12 === 4 ? `<i>${text}</i>` : text)).join('')}</p>\n`,
    );
    const chapters = times(Math.ceil(written.length / PARAGRAPHS_IN_CHAPTER), () =>
      written.splice(0, PARAGRAPHS_IN_CHAPTER).join(''),
    );
    return epubFile(chapters);
  },
  docx(paragraphs: string[][]) {
    const run = (text: string, at: number) =>
      `<w:r w:rsidR="00A1${1000 + at}" w:rsidRPr="00B2C3D4"><w:rPr><w:rFonts w:ascii="Georgia" ` +
      `w:hAnsi="Georgia" w:cs="Georgia"/>${at % 12 === 4 ? '<w:i/>' : ''}<w:color w:val="222222"/>` +
      '<w:sz w:val="22"/><w:szCs w:val="22"/><w:lang w:val="en-GB"/></w:rPr>' +
      `<w:t xml:space="preserve">${text}</w:t></w:r>`;
    const body = paragraphs.map((phrases) => `<w:p>${phrases.map(run).join('')}</w:p>`);
    return officeFile([wordBody(body.join(''))]);
  },
};

export default async function book() {
  console.log('A made-up book is split and assembled, with every word changed.\n');
  const rows: Record<string, string | number>[] = [];
  for (const [format, make] of Object.entries(BOOKS)) {
    // The small book is repeated more, so that both are timed once the code is compiled.
    const small = await measure(format, make(paragraphsOf(CHARACTERS / 10)), 10 * ROUNDS);
    const large = await measure(format, make(paragraphsOf(CHARACTERS)), ROUNDS);
    rows.push({
      format,
      characters: large.characters,
      'time (s)': large.seconds,
      'CPU (s)': large.cpuSeconds,
      'peak memory (MB)': large.megabytes,
      'layout (kB)': large.layoutBytes / 1000,
      ratio: median(large.warmCpuSeconds) / median(small.warmCpuSeconds),
    });
  }
  table(rows);
  const [seconds, megabytes, ratio] = ['time (s)', 'peak memory (MB)', 'ratio'].map((column) =>
    Math.max(...pluck(rows, column).map(Number)),
  );
  goal(`A book takes under ${MAX_SECONDS} s`, seconds < MAX_SECONDS, `${figure(seconds)} s`);
  goal(
    `A book takes under ${MAX_MEGABYTES} MB`,
    megabytes < MAX_MEGABYTES,
    `${figure(megabytes)} MB`,
  );
  goal(
    `10 × the prose takes at most ${MAX_RATIO} × the time`,
    ratio <= MAX_RATIO,
    `${figure(ratio)} ×`,
  );
}

/** Paragraphs of one to five pairs of sentences, as lists of phrases. */
function paragraphsOf(characters: number) {
  const paragraphs: string[][] = [];
  for (let written = 0; written < characters;) {
    const pairs = 1 + (paragraphs.length % 5);
    const phrases = [`Day ${paragraphs.length}: `, ...times(pairs, () => PHRASES).flat()];
    paragraphs.push(phrases);
    // Spaces between segments are not counted, and a paragraph has at most three.
    written += phrases.join('').length - 3;
  }
  return paragraphs;
}

async function measure(format: string, file: Buffer, rounds: number) {
  const { stdout } = await execaNode(ROUND_TRIP, [format, `${rounds}`], {
    input: file,
    nodeOptions: [],
  });
  return JSON.parse(stdout);
}
