import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { times } from '../../test/support/until.js';
import { figure } from './report.js';

interface Series {
  name: string;
  values: number[];
}

const WIDTH = 640;
const [LABELS, LONGEST, TOP, ROW, BAR] = [230, 340, 40, 32, 20];
const PLOT = { left: 40, right: 620, top: 70, bottom: 290 };
/** Mid tones on no background, so that they stand out from a white page and from a dark one. */
const [INK, OURS, THEIRS] = ['#747d89', '#2f81f7', '#8b949e'];
const STROKES = [
  `stroke="${OURS}" stroke-width="3"`,
  `stroke="${THEIRS}" stroke-width="2"`,
  `stroke="${THEIRS}" stroke-width="2" stroke-dasharray="6 4"`,
];

/** Does nothing without `--chart`. */
export function saveChart(folder: string | undefined, name: string, chart: string) {
  if (folder) writeFileSync(join(folder, `${name}.svg`), chart);
}

/** An SVG with horizontal bars. The first is in colour. */
export function barChart(title: string, bars: { name: string; value: number }[]) {
  const most = Math.max(...bars.map(({ value }) => value));
  const rows = bars.flatMap(({ name, value }, at) => {
    const [y, length] = [TOP + at * ROW, Math.round((value / most) * LONGEST)];
    return [
      `<text x="${LABELS - 10}" y="${y + 15}" text-anchor="end">${name}</text>`,
      `<rect x="${LABELS}" y="${y}" width="${length}" height="${BAR}" rx="2" fill="${at === 0 ? OURS : THEIRS}"/>`,
      `<text x="${LABELS + length + 8}" y="${y + 15}" font-weight="600">${figure(value)}</text>`,
    ];
  });
  return svg(title, TOP + bars.length * ROW, rows);
}

/** An SVG with up to three lines of small values, over the rising `axis`. The first is in colour. */
export function lineChart(title: string, axis: Series, lines: Series[]) {
  const { left, right, top, bottom } = PLOT;
  const [first, last] = [axis.values[0], axis.values.at(-1)!];
  const most = Math.ceil(Math.max(1, ...lines.flatMap(({ values }) => values)));
  const x = (value: number) =>
    Math.round(left + ((value - first) / (last - first)) * (right - left));
  const y = (value: number) => Math.round(bottom - (value / most) * (bottom - top));

  const grid = times(most + 1, (value) => [
    `<path d="M${left} ${y(value)}H${right}" stroke="${THEIRS}" opacity="0.25"/>`,
    `<text x="${left - 10}" y="${y(value) + 5}" text-anchor="end">${value}</text>`,
  ]);
  const ticks = axis.values.map(
    (value) => `<text x="${x(value)}" y="${bottom + 22}" text-anchor="middle">${value}</text>`,
  );
  const curves = lines.map(({ name, values }, at) => {
    const points = values.map((value, step) => `${x(axis.values[step])},${y(value)}`);
    const legend = 120 + at * 130;
    return [
      `<polyline points="${points.join(' ')}" fill="none" stroke-linejoin="round" ${STROKES[at]}/>`,
      `<path d="M${legend} 45h26" ${STROKES[at]}/>`,
      `<text x="${legend + 34}" y="50">${name}</text>`,
    ];
  });
  return svg(title, bottom + 56, [
    ...grid.flat(),
    ...ticks,
    `<text x="${WIDTH / 2}" y="${bottom + 46}" text-anchor="middle">${axis.name}</text>`,
    ...curves.reverse().flat(),
  ]);
}

function svg(title: string, height: number, elements: string[]) {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="14" fill="${INK}">
  <title>${title}</title>
  <text x="${WIDTH / 2}" y="20" text-anchor="middle" font-weight="600">${title}</text>
  ${elements.join('\n  ')}
</svg>
`;
}
