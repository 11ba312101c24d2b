import pLimit from 'p-limit';
import {
  BusyError,
  ConnectionError,
  type Fanfold,
  type RequestFields,
  type RequestView,
} from '../../../clients/typescript/index.js';
import { needsBom, startOfFile } from '../../documents/charsets/encode.js';
import { formatNamed } from '../../documents/formats/index.js';
import { complain } from '../output.js';
import { connect } from './connect.js';
import { Cost } from './cost.js';
import { describeMissing, describeUnreduced } from './describe-missing.js';
import type { Server } from './find-server.js';
import { FILES_AT_ONCE, type Job, nameOf, type Plan } from './jobs.js';
import { Draft } from './large/draft.js';
import { translateLarge } from './large/translate-large.js';
import type { MergedFile } from './merge/output-merge.js';
import { formatOfResult, STDIO } from './options.js';
import { prepare, type PreparedJob, type RunSettings } from './prepare.js';
import { Progress } from './progress.js';
import { type Outcome, Summary } from './summary.js';
import type { TrackedOutput } from './tracked-output.js';
import { type RequestStore, Transfer, type TransferListener } from './transfer.js';

/** A bulk run waits for its last segments as long as a worker does by default. */
const BULK_COST_WAIT_MS = 120_000;
/** Any other run has a deadline to keep. */
const COST_WAIT_MS = 2000;
const SILENT_WAIT_MS = 1000;

type NewFile = Partial<Omit<MergedFile, 'content'>> & { content: string | Buffer | Draft };

/** Translates the jobs of a plan, and ends with the cost. */
export class JobRunner {
  private readonly fanfold: Fanfold;
  private readonly cost = new Cost();
  private readonly summary: Summary;
  private readonly progress: Progress;
  private readonly transfers = new Set<Transfer>();
  private readonly said = new Set<string>();
  private readonly outputs: TrackedOutput[] = [];
  private phase: 'translating' | 'cancelling' | 'counting' = 'translating';

  constructor(
    private readonly server: Server,
    private readonly plan: Plan,
    private readonly settings: RunSettings,
  ) {
    this.fanfold = connect(server, ({ error }) => {
      if (error instanceof BusyError) this.sayOnce(`Waiting, as the server asks (${error.code}).`);
    });
    this.summary = new Summary(plan);
    this.progress = new Progress(plan.jobs.length);
  }

  /** Returns the exit code. */
  async toEnd(): Promise<number> {
    const { jobs, bulk } = this.plan;
    await pLimit(bulk ? FILES_AT_ONCE : 1).map(byOutput(jobs), async (inTurn) => {
      for (const job of inTurn) await this.attempt(job);
    });
    this.progress.hide();
    for (const orphan of this.plan.orphans) this.say(orphan);
    const isFinished = this.summary.exitCode === 0 && !this.isInterrupted();
    if (isFinished && !bulk) for (const output of this.outputs) output.forget();
    await this.waitForCost();
    if (bulk) console.error(this.summary.describe('left'));
    if (bulk || this.cost.micros > 0n) console.error(this.cost.describe());
    return this.summary.exitCode;
  }

  /** The first call cancels what is in flight. A later one gives up on the exact cost. */
  interrupt(): void {
    if (this.phase !== 'translating') return this.cost.giveUp();
    this.phase = 'cancelling';
    this.say('Interrupted.');
    for (const transfer of this.transfers) transfer.interrupt();
  }

  private async attempt(job: Job): Promise<void> {
    if (this.isInterrupted() || this.summary.stopped) return;
    const name = nameOf(job, this.settings.options);
    try {
      const prepared = await prepare(job, this.settings);
      this.outputs.push(prepared.tracked);
      const outcome = await this.translate(job, name, prepared);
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
    const { fields, tracked, bytes, isUpToDate, merge } = prepared;
    if (isUpToDate && !this.plan.bulk) this.say(`${job.output} is up to date.`);
    if (isUpToDate) return 'up to date';
    if (this.isInterrupted()) return undefined;
    if (prepared.large) {
      return translateLarge(prepared.large, job.output, this.settings.options, {
        name,
        cost: this.cost,
        progress: this.progress,
        send: (part, store, progressed) =>
          this.resultOf(this.transferFor(name, store, progressed), part),
        watch: (store, progressed) => {
          const transfer = this.transferFor(name, store, progressed);
          return this.follow(transfer, () => transfer.earlierResult());
        },
        publish: (content, missing) => this.write(job, tracked, { content }, missing),
        say: (message) => this.say(`${name}: ${message}`),
        isInterrupted: () => this.isInterrupted(),
      });
    }
    if (fields === undefined)
      return this.write(job, tracked, merge?.finish() ?? { content: '' }, 0);
    const transfer = this.transferFor(name, tracked, (ended, total) =>
      this.progress.update(name, ended, total),
    );
    const result = await this.resultOf(transfer, fields);
    const missing = result.counts.total - result.counts.done;
    if (result.partial && this.isInterrupted()) return undefined;
    if (result.partial && fields.reduce?.trim()) {
      for (const line of describeUnreduced(result)) this.say(`${name}: ${line}`);
      return 'partial';
    }
    const outcome =
      fields.columns && !job.language
        ? 'have no answer'
        : 'are not translated, and stay as they came';
    if (missing > 0)
      for (const line of describeMissing(result, outcome)) this.say(`${name}: ${line}`);
    const unchanged = result.segments.filter((segment) => segment.unchanged).length;
    if (unchanged > 0) {
      const share = `${unchanged} of ${result.counts.total} segments`;
      this.say(`${name}: ${share} were in the target language already, and are free.`);
    }
    if (result.skippedPages) {
      const pages = result.skippedPages.join(', ');
      this.say(`${name}: These pages stay as they are, since their text cannot be read: ${pages}.`);
    }
    if (merge) return this.write(job, tracked, merge.finish(result), missing);
    const format = formatOfResult(job.format, this.settings.options);
    const { binary } = formatNamed(format);
    const { as } = this.settings.options;
    const content =
      binary || as ? await transfer.download(result.id, as) : textOf(result, format, bytes);
    return this.write(job, tracked, { content }, missing);
  }

  private transferFor(
    name: string,
    store: RequestStore,
    progressed: TransferListener['progressed'],
  ): Transfer {
    return new Transfer(this.fanfold, store, {
      progressed: (ended, total) => {
        this.server.hasAnswered = true;
        progressed(ended, total);
      },
      say: (message) => this.say(`${name}: ${message}`),
    });
  }

  private resultOf(transfer: Transfer, fields: RequestFields): Promise<RequestView> {
    return this.follow(transfer, () => transfer.result(fields, this.settings.options));
  }

  /** While `work` runs, Ctrl-C cancels the transfer. Afterwards it counts towards the cost. */
  private async follow<T>(transfer: Transfer, work: () => Promise<T>): Promise<T> {
    let isServerLost = false;
    this.transfers.add(transfer);
    try {
      return await work();
    } catch (error) {
      isServerLost = error instanceof ConnectionError;
      throw error;
    } finally {
      this.transfers.delete(transfer);
      this.cost.add(transfer, isServerLost);
    }
  }

  private write(
    { output }: Job,
    tracked: TrackedOutput,
    { content, recorded, replaced = [], isWorse }: NewFile,
    missing: number,
  ): Outcome {
    if (output === STDIO) {
      this.progress.hide();
      if (!(content instanceof Draft)) process.stdout.write(content);
    } else if (isWorse || tracked.isBetterThan(missing)) {
      this.say(
        `${output} is left as it was, since the new result is partial. Run again to finish it.`,
      );
    } else {
      // First, so that no crash loses a text without a word.
      for (const text of replaced) {
        this.say(`${output}: its source has changed or gone, so this text goes: ${text}`);
      }
      tracked.write(content, missing, recorded);
    }
    return missing > 0 ? 'partial' : 'translated';
  }

  private async waitForCost(): Promise<void> {
    const { bulk } = this.plan;
    this.phase = 'counting';
    const notice = 'Waiting for running segments, to count their cost. Ctrl-C skips this.';
    const timer = setTimeout(() => bulk && this.say(notice), SILENT_WAIT_MS);
    await this.cost.waitUntilFinal(bulk ? BULK_COST_WAIT_MS : COST_WAIT_MS);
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

/** The languages of a string catalogue go into one file, so they take turns. */
function byOutput(jobs: Job[]): Job[][] {
  const groups = new Map<string, Job[]>();
  for (const job of jobs) groups.set(job.output, [...(groups.get(job.output) ?? []), job]);
  return [...groups.values()];
}

function textOf({ text }: RequestView, format: string, source: Buffer): string {
  return startOfFile(String(text), format, needsBom(source, format));
}
