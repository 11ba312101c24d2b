import { resolve } from 'node:path';
import type { RequestFields, RequestOptions } from '../../../../clients/typescript/index.js';
import { hintsOf } from '../../../documents/charsets/charsets.js';
import { formatNamed } from '../../../documents/formats/index.js';
import type { RowAnswer } from '../../../documents/formats/shared/rows/answers.js';
import type { Row, RowSyntax, Table } from '../../../documents/formats/shared/rows/table.js';
import type { Job } from '../jobs.js';
import type { TranslateOptions } from '../options.js';
import { PART } from './is-large.js';
import { Journal } from './journal.js';
import { type Encoding, encodingOf, rowsOf } from './read-rows.js';
import { rowTask, rowTranslation, type RowWork } from './row-work.js';

/** The rows of one request. */
export interface Part {
  number: number;
  rows: { row: Row; texts: number }[];
  texts: string[];
}

/** A file of rows that is read, sent and written a part at a time. */
export class LargeFile {
  readonly journal: Journal;
  readonly encoding: Encoding;
  readonly work: RowWork;
  /** The number of its texts. */
  readonly total: number = 0;
  private readonly writeRow: ReturnType<RowWork['writerFor']>;

  /** Reads the whole file once, so that a fault in its last row shows before the first is paid for. */
  constructor(
    private readonly job: Job,
    private readonly fields: RequestOptions,
    private readonly options: TranslateOptions,
    /** Stands for the options that shape the results. */
    shaping: string,
  ) {
    const { format, language, input } = job;
    const { columns = [], schema, charset, from } = options;
    this.journal = new Journal(JSON.stringify([resolve(input), resolve(job.output), shaping]));
    this.encoding = encodingOf(job, format, hintsOf(format, { charset, sourceLang: from }));
    this.work = language ? rowTranslation(format) : rowTask(format, columns, schema);
    const table = this.openTable();
    for (const row of rowsOf(job, this.encoding, table))
      this.total += this.work.textsOf(row).length;
    this.writeRow = this.work.writerFor(table);
  }

  *parts(): Generator<Part> {
    let part: Part = { number: 0, rows: [], texts: [] };
    let [characters, bytes] = [0, 0];
    for (const row of rowsOf(this.job, this.encoding, this.openTable())) {
      const texts = this.work.textsOf(row);
      part.rows.push({ row, texts: texts.length });
      part.texts.push(...texts);
      characters += texts.reduce((sum, { length }) => sum + length, 0);
      bytes += row.text.length + 100;
      if (part.texts.length < PART.texts && characters < PART.characters && bytes < PART.bytes)
        continue;
      yield part;
      part = { number: part.number + 1, rows: [], texts: [] };
      [characters, bytes] = [0, 0];
    }
    yield part;
  }

  requestFor(texts: string[]): RequestFields {
    return { ...this.fields, columns: undefined, ...this.work.inputOf(texts) };
  }

  /** The requests that a run would send, for an estimate. */
  *requests(): Generator<RequestFields> {
    const { journal } = this;
    for (const outdated of journal.outdatedParts(this.parts())) journal.reuse(outdated);
    for (const part of this.parts()) {
      const results = this.options.resume === false ? [] : journal.resultsOf(part);
      const missing = part.texts.filter((_, at) => results[at] == null);
      if (missing.length > 0) yield this.requestFor(missing);
    }
  }

  write({ number, rows }: Part, answers: RowAnswer[]): string {
    let at = 0;
    const written = rows.map(({ row, texts }) =>
      this.writeRow(row, answers.slice(at, (at += texts))),
    );
    return (number === 0 && this.encoding.bom ? '\ufeff' : '') + written.join('');
  }

  private openTable(): Table {
    return (formatNamed(this.job.format).rows as RowSyntax).open(this.options.columns ?? []);
  }
}
