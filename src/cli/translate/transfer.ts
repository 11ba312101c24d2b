import { randomUUID } from 'node:crypto';
import {
  ApiError,
  type Bill,
  type Fanfold,
  type RequestEvent,
  type RequestFields,
  type RequestView,
  type Run,
} from '../../../clients/typescript/index.js';
import type { TranslateOptions } from './options.js';
import type { EarlierRequest, TrackedOutput } from './tracked-output.js';

/** How long Ctrl-C waits for the server to name a request and to cancel it. */
const CANCEL_MS = 5000;
/** An earlier run's request is of no use. A mismatch comes of a changed deadline or tag. */
const GONE = ['settled', 'not_found', 'idempotency_mismatch'];

/** Where a request is noted for the next run. */
export type RequestStore = Pick<TrackedOutput, 'earlierRequest' | 'saveRequest'>;

export interface TransferListener {
  progressed(ended: number, total: number): void;
  say(message: string): void;
}

/** Gets one job's result from the server, by way of an earlier run's request if there is one. */
export class Transfer {
  readonly run: Run;
  /** Of its last request. */
  latest: Pick<RequestView, 'currency' | 'usage'> | undefined;
  private readonly hangUp = new AbortController();
  private readonly abortable = { signal: this.hangUp.signal };
  /** A request counts towards the cost of the first run that learns its id. */
  private readonly started = new Set<string>();
  private earlier: EarlierRequest | undefined;
  private key: string = randomUUID();
  private progress = { ended: 0, total: 0 };
  private cancelling: Promise<void> | undefined;

  constructor(
    private readonly fanfold: Fanfold,
    private readonly tracked: RequestStore,
    private readonly listener: TransferListener,
  ) {
    this.run = fanfold.run({ onEvent: (event) => this.note(event) });
  }

  get bills(): Bill[] {
    return this.run.bills.all.filter(({ id }) => this.started.has(id));
  }

  /** With no deadline or limit in money, a long file is resumed for as long as it gets further. */
  async result(fields: RequestFields, options: TranslateOptions): Promise<RequestView> {
    try {
      this.earlier = options.resume === false ? undefined : this.tracked.earlierRequest();
      let result = (await this.takeOver(fields)) ?? (await this.send(fields, randomUUID()));
      const goesOn = !options.deadline && options.maxAmountMicros === undefined;
      for (let done = 0; goesOn && wasCutShort(result) && result.counts.done > done;) {
        if (this.cancelling) break;
        done = result.counts.done;
        result = await this.run.resume(result.id, fields, this.abortable);
      }
      return result;
    } finally {
      await this.cancelling;
    }
  }

  /** The earlier run's request once it has ended. Undefined if the server has it no more. */
  async earlierResult(): Promise<RequestView | undefined> {
    this.earlier = this.tracked.earlierRequest();
    try {
      return this.earlier?.id ? await this.run.watch(this.earlier.id, this.abortable) : undefined;
    } catch (error) {
      if (!isGone(error)) throw error;
      return undefined;
    } finally {
      await this.cancelling;
    }
  }

  /** For a binary format, whose result has no text, and for a review file. */
  async download(id: string, as: TranslateOptions['as']): Promise<Buffer> {
    return Buffer.from(
      await (await this.fanfold.file(id, { as, ...this.abortable })).arrayBuffer(),
    );
  }

  interrupt(): void {
    setTimeout(() => this.hangUp.abort(), CANCEL_MS).unref();
    this.cancelling = this.run.cancel(this.abortable).then(
      (request) => {
        if (request?.status !== 'cancelled') return;
        const outlook = 'Segments that finished or were running are billed.';
        this.listener.say(`Cancelled request ${request.id}. ${outlook}`);
      },
      () => {
        this.listener.say('Its request could not be cancelled, and may run on.');
        this.hangUp.abort();
      },
    );
  }

  private async takeOver(fields: RequestFields): Promise<RequestView | undefined> {
    if (!this.earlier) return undefined;
    const { key, id, hadOtherEngine } = this.earlier;
    try {
      this.key = key;
      const result = await (id ? this.run.watch(id, this.abortable) : this.send(fields, key));
      if (!result.partial || this.cancelling) return result;
      // A resume that names no engine would stay with the one that the user has just given up.
      const { engine } =
        hadOtherEngine && !fields.engine ? await this.fanfold.estimate(fields) : fields;
      if (this.cancelling) return result;
      if (hadOtherEngine && result.counts.done > 0) {
        const kept = `${result.counts.done} of ${result.counts.total} segments from ${result.engine}`;
        this.listener.say(`Keeping ${kept}. --no-resume translates them anew.`);
      }
      return await this.run.resume(result.id, { ...fields, engine }, this.abortable);
    } catch (error) {
      if (this.cancelling || !isGone(error)) throw error;
      return undefined;
    }
  }

  private send(fields: RequestFields, key: string): Promise<RequestView> {
    this.key = key;
    this.tracked.saveRequest({ key });
    return this.run.send(fields, { idempotencyKey: key, ...this.abortable });
  }

  private note(event: RequestEvent): void {
    if (event.type !== 'segment') {
      const { currency, usage } = event.request;
      this.latest = { currency, usage };
    }
    if (event.type !== 'segment' && this.started.has(event.request.id))
      for (const { id } of event.request.continuations ?? []) this.started.add(id);
    if (event.type === 'result') return;
    if (event.type === 'segment') this.progress.ended++;
    else this.progress = { ended: 0, total: event.request.counts.total };
    this.listener.progressed(this.progress.ended, this.progress.total);
    if (event.type !== 'request' || event.request.id === this.earlier?.id) return;
    this.started.add(event.request.id);
    this.tracked.saveRequest({ key: this.key, id: event.request.id });
  }
}

function isGone(error: unknown): boolean {
  return error instanceof ApiError && GONE.includes(error.code);
}

function wasCutShort({ reason }: RequestView): boolean {
  return reason === 'slow_engine' || reason === 'backlog';
}
