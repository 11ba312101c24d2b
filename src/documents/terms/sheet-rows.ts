import { CsvError, parse } from 'csv-parse/sync';
import { badEntries, tooManyEntries } from './entries.js';

export interface Row {
  line: number;
  cells: string[];
}

/** In order of trust: a tab is never part of a term, and a comma often is. */
const SEPARATORS = ['\t', ';', ','];
const SAMPLE = { rows: 200, characters: 400_000 };

/** The rows of CSV or TSV that are not empty, whatever separates them. Refuses more than `limit`. */
export function readRows(text: string, limit: number, hasHeader: (rows: Row[]) => boolean): Row[] {
  // Excel's own way to name the separator. Its line stays, so that the others keep their numbers.
  const [hint = '', named] = /^\ufeff?(?:"?sep=(.)"?(?=[\r\n]))?/i.exec(text) ?? [];
  const body = text
    .slice(hint.length)
    .replace(/\r\n?/g, '\n')
    .replace(/^[,;\t ]+$/gm, '');
  const rows = parseRows(body, named ?? separatorOf(body, hasHeader), limit + 1);
  if (rows.length > limit) throw tooManyEntries();
  return rows.filter(({ cells }) => cells.some(Boolean));
}

function parseRows(text: string, delimiter: string, limit: number): Row[] {
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      skip_empty_lines: true,
      to: limit,
      on_record(cells, { lines }) {
        rows.push({ line: lines, cells: cells.map(trimmed) });
        return null;
      },
    });
    return rows;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw badEntries(
      `A quote that opens after line ${rows.at(-1)?.line ?? 0} is never closed. ` +
        'Put a term that has quotes inside quotes, and double its own.',
    );
  }
}

/** The parser leaves the quotes on a cell that has a space after them. */
function trimmed(cell: string): string {
  return cell.replace(/^"(.*)" +$/, '$1').trim();
}

/** The separator that gives a header, or else the most rows of two terms. */
function separatorOf(text: string, hasHeader: (rows: Row[]) => boolean): string {
  const scores = SEPARATORS.map((separator) => {
    const rows = sampleOf(text, separator);
    const widths = rows.map(({ cells }) => cells.filter(Boolean).length);
    const [pairs, wide] = [widths.filter((n) => n === 2), widths.filter((n) => n > 2)];
    return hasHeader(rows) ? Infinity : pairs.length + wide.length * 0.999;
  });
  const best = Math.max(...scores);
  const [separator = ',', rival] = SEPARATORS.filter((_, at) => scores[at] === best);
  if (best === 0) return ',';
  if (separator === '\t' || rival === undefined) return separator;
  throw badEntries(
    'Both commas and semicolons could separate the columns. Add a header row, such as "source;target".',
  );
}

function sampleOf(text: string, separator: string): Row[] {
  try {
    return parseRows(text.slice(0, SAMPLE.characters), separator, SAMPLE.rows);
  } catch {
    return [];
  }
}
