import './table.css';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from './format.js';

const PAGE_SIZE = 25;

export interface Column<Row> {
  /** Left out for a row's buttons. */
  title?: string;
  cell: (row: Row) => ComponentChildren;
  numeric?: boolean;
}

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  /** Stands in place of a table without rows. */
  empty: string;
}

/** On a phone each row becomes a block, whose cells name their columns. */
export function Table<Row>({ rows, columns, keyOf, empty }: TableProps<Row>): VNode {
  if (rows.length === 0) return <p class="muted">{empty}</p>;
  const classOf = ({ title, numeric }: Column<Row>): string =>
    title === undefined ? 'actions' : numeric ? 'number' : 'text';
  return (
    <table class="rows">
      <thead>
        <tr>
          {columns.map((column) => (
            <th
              key={column.title}
              scope="col"
              class={classOf(column)}
              aria-label={column.title ? undefined : 'Actions'}
            >
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map((column) => (
              <td key={column.title} class={classOf(column)} data-title={column.title}>
                <div>{column.cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** For a list that may be long: it is searched by `textOf`, and shown a page at a time. */
export function LongTable<Row>({
  rows,
  textOf,
  ...table
}: TableProps<Row> & { textOf: (row: Row) => string }): VNode {
  const [search, setSearch] = useState('');
  const [wantedPage, setPage] = useState(0);
  const found = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    return rows.filter((row) => textOf(row).toLowerCase().includes(wanted));
  }, [rows, search]);
  if (rows.length <= PAGE_SIZE && search === '') return <Table {...table} rows={rows} />;

  const lastPage = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
  const page = Math.min(wantedPage, lastPage);
  const start = page * PAGE_SIZE;
  const shown = found.slice(start, start + PAGE_SIZE);
  return (
    <>
      <div class="row pager">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget }) => {
            setSearch(currentTarget.value);
            setPage(0);
          }}
        />
        <span class="muted" role="status">
          {shown.length > 0 &&
            `${count(start + 1)}–${count(start + shown.length)} of ${count(found.length)}`}
        </span>
        <button
          aria-label="Previous page"
          aria-disabled={page === 0}
          onClick={() => setPage(Math.max(0, page - 1))}
        >
          ‹
        </button>
        <button
          aria-label="Next page"
          aria-disabled={page === lastPage}
          onClick={() => setPage(page + 1)}
        >
          ›
        </button>
      </div>
      <Table {...table} rows={shown} empty="Nothing matches the search." />
    </>
  );
}
