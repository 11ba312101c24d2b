import { figure } from './report.js';

const [WIDTH, LABELS, LONGEST, TOP, ROW, BAR] = [640, 230, 340, 40, 32, 20];
/** Mid tones on no background, so that they stand out from a white page and from a dark one. */
const [INK, OURS, THEIRS] = ['#747d89', '#2f81f7', '#8b949e'];

/** An SVG with horizontal bars. The first is in colour. */
export function barChart(title: string, bars: { name: string; value: number }[]) {
  const most = Math.max(...bars.map(({ value }) => value));
  const height = TOP + bars.length * ROW;
  const rows = bars.map(({ name, value }, at) => {
    const [y, length] = [TOP + at * ROW, Math.round((value / most) * LONGEST)];
    return `  <text x="${LABELS - 10}" y="${y + 15}" text-anchor="end">${name}</text>
  <rect x="${LABELS}" y="${y}" width="${length}" height="${BAR}" rx="2" fill="${at === 0 ? OURS : THEIRS}"/>
  <text x="${LABELS + length + 8}" y="${y + 15}" font-weight="600">${figure(value)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="14" fill="${INK}">
  <title>${title}</title>
  <text x="${WIDTH / 2}" y="20" text-anchor="middle" font-weight="600">${title}</text>
${rows.join('\n')}
</svg>
`;
}
