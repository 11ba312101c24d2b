import { MAX_GLOSSARY_ENTRIES } from '../../platform/limits.js';
import { badEntries, type GivenEntry } from './entries.js';
import { HeaderReader, type SheetLanguages, type TermColumns } from './sheet-header.js';
import { readRows, type Row } from './sheet-rows.js';

/** Rows that may come before the entries, as a title and a header. */
const HEAD_ROWS = 10;
/** DeepL's files have no header, and may name a row's languages after its terms. */
const DEEPL_LANGUAGE_COLUMNS = [2, 3];
const LANGUAGE_CODE = /^[a-z]{2,3}(-\w+)?$/i;

/** Reads two columns of terms from CSV or TSV, as a spreadsheet saves it or a person types it. */
export function readSheet(text: string, languages: SheetLanguages): GivenEntry[] {
  const reader = new HeaderReader(languages);
  const headerAt = (rows: Row[]): number =>
    rows.slice(0, HEAD_ROWS).findIndex(({ cells }) => reader.columnsOf(cells));
  const rows = readRows(text, MAX_GLOSSARY_ENTRIES + HEAD_ROWS, (sample) => headerAt(sample) >= 0);

  if (isDeeplFile(rows, reader)) {
    const own = rows.filter(({ cells }) => !reader.isForOtherPair(cells, DEEPL_LANGUAGE_COLUMNS));
    return own.map((row) => entryIn(row, { source: 0, target: 1 }));
  }
  const at = headerAt(rows);
  return at < 0 ? withoutHeader(rows) : underHeader(rows, at, reader);
}

function isDeeplFile(rows: Row[], reader: HeaderReader): boolean {
  const extras = rows.map(({ cells }) => cells.slice(2)).filter((cells) => cells.some(Boolean));
  const areCodes = (cells: string[]): boolean =>
    cells.length === 2 && cells.every((cell) => LANGUAGE_CODE.test(cell));
  return (
    extras.length > 0 &&
    extras.every(areCodes) &&
    !reader.columnsOf(rows[0]?.cells.slice(0, 2) ?? [])
  );
}

function underHeader(rows: Row[], at: number, reader: HeaderReader): GivenEntry[] {
  const header = rows[at] as Row;
  const columns = reader.columnsOf(header.cells) as TermColumns;
  const above = rows.slice(0, at).map((row) => entryIn(row, columns));
  if (above.filter(({ source, target }) => source && target).length > 1) {
    throw badEntries(
      `Line ${header.line} looks like a header, but comes after entries. Put a header first.`,
    );
  }
  const entries = rows.slice(at + 1);
  assertNoneBeyond(entries, header.cells.findLastIndex(Boolean));
  const languageColumns = reader.languageColumnsOf(header.cells);
  return entries
    .filter(({ cells }) => !reader.isForOtherPair(cells, languageColumns))
    .map((row) => entryIn(row, columns))
    .filter(({ source, target }) => source || target);
}

/** The terms are in the first two columns that are in use. */
function withoutHeader(rows: Row[]): GivenEntry[] {
  const firstAfter = (column: number): number =>
    rows.reduce((first, { cells }) => {
      const found = cells.findIndex((cell, at) => at > column && cell);
      return found < 0 ? first : Math.min(first, found);
    }, Infinity);
  const source = firstAfter(-1);
  const target = firstAfter(source);
  assertNoneBeyond(rows, target);
  return rows.map((row) => entryIn(row, { source, target }));
}

function assertNoneBeyond(rows: Row[], column: number): void {
  const wide = rows.find(({ cells }) => cells.findLastIndex(Boolean) > column);
  if (wide === undefined) return;
  throw badEntries(
    `Line ${wide.line} has a column too many. Put a term that has the separator inside quotes, or ` +
      'name every column in a header row, with "source" and "target" among them.',
  );
}

function entryIn({ line, cells }: Row, { source, target }: TermColumns): GivenEntry {
  return { where: `Line ${line}`, source: cells[source], target: cells[target] };
}
