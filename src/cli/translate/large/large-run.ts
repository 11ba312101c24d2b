import type { RequestFields, RequestView } from '../../../../clients/typescript/index.js';
import type { RowAnswer } from '../../../documents/formats/shared/rows/answers.js';
import { collectGarbage } from '../../../platform/collect-garbage.js';
import { MAX_ASYNC_DEADLINE_MS, MIN_DEADLINE_MS } from '../../../requests/submission.js';
import { Failure } from '../../failure.js';
import type { TranslateOptions } from '../options.js';
import type { JournalPart } from './journal.js';
import type { LargeFile, Part } from './large-file.js';

/** Enough to keep workers busy while the oldest part's last rows finish. */
const PARTS_AT_ONCE = 4;
/** A part that ends after the command has crashed waits this long for the next run. */
const RETENTION_MS = 24 * 3_600_000;
const LISTED_ERRORS = 10;
/** If the first part has so many texts and no result, the rest would fail too. */
const HOPELESS_TEXTS = 100;

type Progressed = (ended: number, total: number) => void;

/** What a large run needs of the command. */
export interface Host {
  /** Gets the result of a request, by way of the one that `earlier` knows if there is one. */
  send(fields: RequestFields, earlier: JournalPart, progressed: Progressed): Promise<RequestView>;
  /** Waits for the end of the request that `earlier` knows. Undefined if the server has it no more. */
  watch(earlier: JournalPart, progressed: Progressed): Promise<RequestView | undefined>;
  write(text: string): Promise<void>;
  progressed(ended: number): void;
  isInterrupted(): boolean;
}

/** Sends a large file's parts, a few at a time, and writes their rows in order. */
export class LargeRun {
  missing = 0;
  /** For the first rows that have no result, the line and the cause. */
  private readonly errors: string[] = [];
  private readonly deadline: number;
  private ended = 0;
  /** What the file may still cost, if that is limited. Parts then go one at a time. */
  private microsLeft: number | undefined;
  private isSpent = false;

  constructor(
    private readonly file: LargeFile,
    private readonly options: TranslateOptions,
    private readonly host: Host,
  ) {
    this.deadline = performance.now() + (options.deadline ?? Infinity) * 1000;
    this.microsLeft = options.maxAmountMicros;
  }

  async toEnd(): Promise<void> {
    await this.openJournal();
    const running: [Part, Promise<RowAnswer[]>][] = [];
    try {
      for (const part of this.file.parts()) {
        if (this.host.isInterrupted()) return;
        const answers = this.answersFor(part);
        // It is awaited in its turn.
        answers.catch(() => undefined);
        running.push([part, answers]);
        if (running.length === PARTS_AT_ONCE || this.microsLeft !== undefined)
          await this.writeOldest(running);
      }
      while (running.length > 0) await this.writeOldest(running);
    } finally {
      // What is under way is paid for, so it goes into the journal.
      await Promise.allSettled(running.map(([, answers]) => answers));
    }
  }

  describeMissing(): string[] {
    if (this.missing === 0) return [];
    const count = `${this.missing} of ${this.file.total} have no result. Run again to retry only those.`;
    const unlisted = this.missing - this.errors.length;
    return [count, ...this.errors, ...(unlisted > 0 ? [`and ${unlisted} more.`] : [])];
  }

  private async openJournal(): Promise<void> {
    const { journal } = this.file;
    if (this.options.resume === false) journal.forget();
    journal.open();
    for (const outdated of journal.outdatedParts(this.file.parts())) {
      if (this.host.isInterrupted()) return;
      await this.collect(outdated, () => undefined);
      journal.reuse(outdated);
    }
  }

  private async writeOldest(running: [Part, Promise<RowAnswer[]>][]): Promise<void> {
    const [part, answering] = running.shift() as (typeof running)[number];
    const answers = await answering;
    if (this.host.isInterrupted()) return;
    const lines = part.rows.flatMap(({ row, texts }) => Array<number>(texts).fill(row.line));
    for (const [at, { error }] of answers.entries()) {
      if (error && ++this.missing <= LISTED_ERRORS) this.errors.push(`line ${lines[at]}: ${error}`);
    }
    const allFailed = this.missing === answers.length && performance.now() < this.deadline;
    if (part.number === 0 && allFailed && answers.length >= HOPELESS_TEXTS) {
      throw new Failure(`None of the first ${answers.length} got a result; ${this.errors[0]}`);
    }
    await this.host.write(this.file.write(part, answers));
    // V8 would let the garbage of written parts grow to several times what is in use.
    collectGarbage();
  }

  private async answersFor(part: Part): Promise<RowAnswer[]> {
    const { journal } = this.file;
    const saved = journal.part(part);
    const progressed = this.counterFor(part.texts.length);
    await this.collect(saved, progressed);
    const results = journal.resultsOf(part);
    const error = this.isSpent ? 'budget' : 'timed_out';
    const answers = results.map((result): RowAnswer => (result === null ? { error } : { result }));
    const known = results.filter((result) => result !== null).length;
    progressed(known, results.length);
    const leftMs = Math.floor(Math.min(this.deadline - performance.now(), MAX_ASYNC_DEADLINE_MS));
    const mayStart = leftMs >= MIN_DEADLINE_MS && !this.isSpent && !this.host.isInterrupted();
    if (known === results.length || !mayStart) return answers;

    if (!saved.earlierRequest()) saved.begin(part.texts, results);
    const { sent } = saved.read();
    const texts = sent.map((at) => part.texts[at] as string);
    const unsent = results.length - sent.length;
    const request = await this.send(texts, saved, leftMs, (ended, total) =>
      progressed(unsent + sent.length * (total > 0 ? ended / total : 1), results.length),
    );
    for (const [at, answer] of this.save(request, saved).entries()) {
      const index = sent[at] as number;
      if (results[index] === null) answers[index] = answer;
    }
    return answers;
  }

  private async send(
    texts: string[],
    saved: JournalPart,
    leftMs: number,
    progressed: Progressed,
  ): Promise<RequestView> {
    const { request: earlier } = saved.read();
    // A request whose id never arrived is found only by sending the same fields again.
    const { deadlineMs, maxAmountMicros } =
      earlier && !earlier.id
        ? earlier
        : { deadlineMs: leftMs, maxAmountMicros: this.microsLeft?.toString() };
    saved.terms = { deadlineMs, maxAmountMicros, engine: this.options.engine };
    const request = await this.host.send(
      { retentionMs: RETENTION_MS, ...this.file.requestFor(texts), deadlineMs, maxAmountMicros },
      saved,
      progressed,
    );
    if (this.microsLeft !== undefined) {
      this.microsLeft -= Number(request.totalAmountMicros);
      this.isSpent = this.microsLeft <= 0 || request.reason === 'budget';
    }
    return request;
  }

  /** Saves what an earlier run's request has finished since that run. */
  private async collect(saved: JournalPart, progressed: Progressed): Promise<void> {
    if (!saved.earlierRequest()?.id) return;
    const request = await this.host.watch(saved, progressed);
    if (request) this.save(request, saved);
    else saved.saveResults([], { keepsRequest: false });
  }

  private save(request: RequestView, saved: JournalPart): RowAnswer[] {
    const answers = this.file.work.answersIn(request);
    const results = answers.map(({ result }) => result ?? null);
    const { done, failed, total } = request.counts;
    // Segments that were cut off may yet be done and billed, so the next run must resume those.
    saved.saveResults(results, { keepsRequest: done + failed < total });
    return answers;
  }

  /** Turns a part's progress into its share of the file's texts. */
  private counterFor(texts: number): Progressed {
    let counted = 0;
    return (ended, total) => {
      const now = Math.max(counted, Math.floor(texts * (total > 0 ? ended / total : 1)));
      this.count(now - counted);
      counted = now;
    };
  }

  private count(texts: number): void {
    this.host.progressed((this.ended += texts));
  }
}
