import pLimit from 'p-limit';
import { BusyError, type RequestView } from '../../../clients/typescript/index.js';
import { needsBom, startOfFile } from '../../documents/encode.js';
import { formatNamed } from '../../documents/formats/index.js';
import { complain } from '../output.js';
import { connect } from './connect.js';
import { Cost } from './cost.js';
import { describeMissing } from './describe-missing.js';
import type { Server } from './find-server.js';
import { FILES_AT_ONCE, type Job, nameOf, type Plan } from './jobs.js';
import { STDIO } from './options.js';
import { writeAtomically } from './output-file.js';
import { prepare, type PreparedJob, type RunSettings } from './prepare.js';
import { Progress } from './progress.js';
import { type Outcome, Summary } from './summary.js';
import { Transfer } from './transfer.js';

/** A batch waits for its last segments as long as a worker does by default. */
const BATCH_COST_WAIT_MS = 120_000;
/** Any other run has a deadline to keep. */
const COST_WAIT_MS = 2000;

/** Translates the jobs of a plan, and ends with the cost. */
export class Run {
  private readonly cost = new Cost();
  private readonly summary: Summary;
  private readonly progress: Progress;
  private readonly transfers = new Set<Transfer>();
  private readonly said = new Set<string>();
  private readonly costWait = new AbortController();
  private phase: 'translating' | 'cancelling' | 'counting' = 'translating';

  constructor(
    private readonly server: Server,
    private readonly plan: Plan,
    private readonly settings: RunSettings,
  ) {
    this.summary = new Summary(plan);
    this.progress = new Progress(plan.jobs.length);
  }

  /** Returns the exit code. */
  async toEnd(): Promise<number> {
    const { jobs, batch } = this.plan;
    await pLimit(batch ? FILES_AT_ONCE : 1).map(jobs, (job) => this.attempt(job));
    this.progress.hide();
    await this.waitForCost();
    if (batch) console.error(this.summary.describe('left'));
    if (batch || this.cost.micros > 0n) console.error(this.cost.describe());
    return this.summary.exitCode;
  }

  /** The first call cancels what is in flight. A later one gives up on the exact cost. */
  interrupt(): void {
    if (this.phase !== 'translating') return this.costWait.abort();
    this.phase = 'cancelling';
    this.say('Interrupted.');
    for (const transfer of this.transfers) transfer.interrupt();
  }

  private async attempt(job: Job): Promise<void> {
    if (this.isInterrupted() || this.summary.stopped) return;
    const name = nameOf(job, this.settings.options);
    try {
      const prepared = await prepare(job, this.settings);
      const outcome = prepared ? await this.translate(job, name, prepared) : 'up to date';
      if (outcome) this.summary.add(outcome);
    } catch (error) {
      this.progress.hide();
      if (!this.isInterrupted()) this.summary.addError(error, name);
    }
    this.progress.finish(name);
  }

  /** Undefined if it was interrupted. */
  private async translate(
    job: Job,
    name: string,
    prepared: PreparedJob,
  ): Promise<Outcome | undefined> {
    const { fields, tracked, bytes } = prepared;
    if (this.isInterrupted()) return undefined;
    if (fields === undefined) return this.write(job, prepared, '', false);
    const transfer = new Transfer(this.server, this.cost, tracked, {
      progressed: (ended, total) => this.progress.update(name, ended, total),
      cancelled: (id) =>
        this.say(
          `${name}: Cancelled request ${id}. Segments that finished or were running are billed.`,
        ),
      notCancelled: (id) =>
        this.say(`${name}: Request ${id} could not be cancelled, and may run on.`),
      waiting: (cause) => {
        if (cause instanceof BusyError)
          this.sayOnce(`Waiting, as the server asks (${cause.code}).`);
      },
    });
    this.transfers.add(transfer);
    const result = await transfer.run(fields).finally(() => this.transfers.delete(transfer));
    if (result.partial && this.isInterrupted()) return undefined;
    if (result.partial) for (const line of describeMissing(result)) this.say(`${name}: ${line}`);
    const { zipped } = formatNamed(job.format);
    const content = zipped ? await transfer.download(result.id) : textOf(result, job, bytes);
    return this.write(job, prepared, content, result.partial);
  }

  private write(
    { output }: Job,
    { tracked }: PreparedJob,
    content: string | Buffer,
    partial: boolean,
  ): Outcome {
    if (tracked) {
      tracked.write(content, partial);
    } else if (output === STDIO) {
      this.progress.hide();
      process.stdout.write(content);
    } else {
      writeAtomically(output, content);
    }
    return partial ? 'partial' : 'translated';
  }

  private async waitForCost(): Promise<void> {
    const { batch } = this.plan;
    this.phase = 'counting';
    const timer = setTimeout(
      () => this.costWait.abort(),
      batch ? BATCH_COST_WAIT_MS : COST_WAIT_MS,
    );
    // A server that is lost by now has been waited for already.
    const fanfold = connect({ ...this.server, hasAnswered: false });
    await this.cost.waitUntilFinal(fanfold, this.costWait.signal, () => {
      if (batch)
        this.sayOnce('Waiting for running segments, to count their cost. Ctrl-C skips this.');
    });
    clearTimeout(timer);
  }

  private isInterrupted(): boolean {
    return this.phase !== 'translating';
  }

  private say(message: string): void {
    this.progress.hide();
    complain(message);
  }

  private sayOnce(message: string): void {
    if (!this.said.has(message)) this.say(message);
    this.said.add(message);
  }
}

function textOf({ text }: RequestView, { format }: Job, source: Buffer): string {
  return startOfFile(String(text), format, needsBom(source, format));
}
