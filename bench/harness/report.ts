interface Verdict {
  verdict: 'met' | 'MISSED' | 'FAILED';
  goal: string;
  measured?: string;
  scenario?: string;
}

/** An array is the values of repeated measurements. */
type Cell = string | number | number[];

export const verdicts: Verdict[] = [];

export function goal(goal: string, met: boolean, measured: string) {
  const verdict = met ? 'met' : 'MISSED';
  verdicts.push({ verdict, goal, measured });
  console.log(`${verdict.padEnd(7)}${goal}: ${measured}`);
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function figure(value: number) {
  const maximumFractionDigits = Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2;
  return value.toLocaleString('en', { maximumFractionDigits });
}

export function spread(values: number[]) {
  const range = `${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
  return values.length === 1 ? figure(values[0]) : `${figure(median(values))} (${range})`;
}

export function pluck<T, Key extends keyof T>(objects: T[], key: Key) {
  return objects.map((object) => object[key]);
}

/** Prints a Markdown table. */
export function table(rows: Record<string, Cell>[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const show = (cell: Cell = '') =>
    Array.isArray(cell) ? spread(cell) : typeof cell === 'number' ? figure(cell) : cell;
  const lines = [columns, ...rows.map((row) => columns.map((column) => show(row[column])))];
  const widths = columns.map((_, at) => Math.max(...lines.map((cells) => cells[at].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  for (const cells of lines) {
    console.log(`| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`);
  }
  console.log();
}

/** Prints the median processor time of each role. */
export function cpuTable(results: { name: string; runs: { cpu: Record<string, number> }[] }[]) {
  table(
    results.map(({ name, runs }) => {
      const cpu = pluck(runs, 'cpu');
      const roles = Object.keys(cpu[0]).map((role) => [role, median(pluck(cpu, role))]);
      return { 'CPU µs a segment': name, all: 0, ...Object.fromEntries(roles) };
    }),
  );
}
