import { setImmediate } from 'node:timers/promises';
import { Database } from '../../database/database.js';
import { retryWhileUnavailable } from '../../database/retry-while-unavailable.js';
import type { LayoutSlice } from '../../documents/assembly/slice-layout.js';
import { SegmentText } from '../../documents/document.js';
import { formatNamed } from '../../documents/formats/index.js';
import { errorOf } from '../../documents/formats/shared/rows/answers.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { DomainError } from '../../platform/errors.js';
import { SegmentRepository, type SegmentRow } from '../../segments/segment.repository.js';
import type { Chain } from '../continuations/chain.js';
import { StoredRequest } from '../request.entity.js';
import { KEEP_MS, keepReadable } from './keep-readable.js';
import { omittedBytes, PAGE_BYTES, pagesOf, sizeOf } from './pages.js';
import type { RequestSummary, RequestView, SegmentView } from './view.dto.js';
import { type RequestSnapshot, segmentViewOf, summaryOf, summaryOfChain, tallyOf } from './view.js';

/** What a row takes in memory, and in a reply, besides its text. */
const ROW_BYTES = 250;

/** Some strings of the assembled `text`. If it `continues`, the first goes on from the last piece. */
export interface TextPiece extends Pick<LayoutSlice, 'array' | 'continues'> {
  strings: string[];
}

/**
 * A request as it stood at one moment, to be read piece by piece. Large results are not in its
 * rows: they stay in the table until the reader gets to them.
 */
export class Answer {
  readonly summary: RequestSummary;
  /** Roughly the bytes that it takes in memory now, and with all its results. */
  readonly heldSize: number;
  readonly wholeSize: number;
  private slicing: Promise<LayoutSlice[]> | undefined;

  constructor(
    private readonly snapshot: RequestSnapshot,
    private readonly database: Database,
    private readonly threads: TextThreads,
  ) {
    const { request, rows, continued } = snapshot;
    this.summary = continued
      ? summaryOfChain(continued.chain, continued.tallies)
      : summaryOf(request, rows.map(tallyOf));
    const bytesOf = (row: SegmentRow): number => ROW_BYTES + sizeOf(row) + (row.marks?.length ?? 0);
    this.wholeSize = rows.reduce((sum, row) => sum + bytesOf(row), request.layout?.length ?? 0);
    this.heldSize = this.wholeSize - omittedBytes(rows);
  }

  get request(): StoredRequest {
    return this.snapshot.request;
  }

  get chain(): Chain {
    return this.snapshot.continued?.chain ?? [this.request];
  }

  /** Of all the requests that bill a part of it. */
  get ids(): string[] {
    return this.chain.map(({ id }) => id);
  }

  get isLarge(): boolean {
    return this.heldSize < this.wholeSize;
  }

  get reduceError(): RequestView['reduceError'] {
    const failed = this.snapshot.round?.find(({ status }) => status === 'failed');
    return failed && segmentViewOf(failed, this.request).error;
  }

  get hasText(): boolean {
    return (
      this.textLayout !== null && (!this.summary.partial || this.request.fallback === 'source')
    );
  }

  /** All in memory at once. Undefined for segments or a binary file, and null if parts are missing. */
  async text(): Promise<RequestView['text']> {
    if (this.request.reduces) {
      return this.summary.partial ? null : (this.snapshot.round?.[0]?.result ?? '');
    }
    if (this.textLayout === null) return undefined;
    return this.hasText ? this.assemble(this.textLayout, this.snapshot.rows) : null;
  }

  /** All in memory at once, with their marks. */
  async allSegments(): Promise<(SegmentText & { result: string | null })[]> {
    const rows = await this.withResults(this.snapshot.rows);
    return rows.map(({ source, marks, result }) => ({ source, marks, result }));
  }

  /** All in memory at once. */
  async view(): Promise<RequestView> {
    const segments: SegmentView[] = [];
    for await (const page of this.segments()) segments.push(...page);
    return { ...this.summary, reduceError: this.reduceError, text: await this.text(), segments };
  }

  /** How its text is cut into pieces. */
  slices(): Promise<LayoutSlice[]> {
    const { request, rows } = this.snapshot;
    return (this.slicing ??= this.threads.slice(
      request.layout ?? '',
      rows.map(sizeOf),
      PAGE_BYTES,
    ));
  }

  async *textPieces(): AsyncIterable<TextPiece> {
    const { rows } = this.snapshot;
    for (const slice of await this.slices()) {
      const text = await this.assemble(slice.layout, rows.slice(slice.start, slice.end));
      const [first = '', ...rest] = [text].flat();
      yield { ...slice, strings: [first.slice(slice.continues ? 1 : 0), ...rest] };
    }
  }

  async *segments(wanted?: (row: SegmentRow) => boolean): AsyncIterable<SegmentView[]> {
    for await (const page of this.pages(wanted))
      yield page.map((row) => segmentViewOf(row, this.request));
  }

  /** Its rows, with their marks and results. */
  async *pages(wanted: (row: SegmentRow) => boolean = () => true): AsyncIterable<SegmentRow[]> {
    for (const [at, page] of pagesOf(this.snapshot.rows.filter(wanted)).entries()) {
      // Other callers are served in between.
      if (at > 0) await setImmediate();
      yield await this.withResults(page);
    }
  }

  whileReading(read: () => Promise<void>): Promise<void> {
    return this.isLarge ? keepReadable(this.database, this.ids, read) : read();
  }

  private get textLayout(): string | null {
    const { format, reduces, layout } = this.request;
    return formatNamed(format).binary || reduces ? null : layout;
  }

  private async assemble(layout: string, rows: SegmentRow[]): Promise<string | string[]> {
    const parts: Parameters<TextThreads['assemble']>[1] = [];
    for (const row of await this.withResults(rows)) {
      const { index, source, marks, result } = row;
      const error = result === null ? errorOf(segmentViewOf(row, this.request)) : undefined;
      parts[index] = { source, marks, result, error };
    }
    return this.threads.assemble(layout, parts, this.summary.targetLang);
  }

  private async withResults(rows: SegmentRow[]): Promise<SegmentRow[]> {
    if (omittedBytes(rows) === 0) return rows;
    // Long enough for a failover. After it, all that is left is to break the connection.
    const whole = await retryWhileUnavailable(performance.now() + KEEP_MS, () =>
      this.database.run((db) => new SegmentRepository(db).withResults(this.request.id, rows)),
    );
    if (whole.length === rows.length) return whole;
    throw settledWhileReading();
  }
}

export function settledWhileReading(): DomainError {
  return new DomainError('settled', 'The request was settled while it was being read.');
}
