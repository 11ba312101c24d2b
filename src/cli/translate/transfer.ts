import { randomUUID } from 'node:crypto';
import {
  ApiError,
  type Fanfold,
  type FanfoldError,
  type RequestEvent,
  type RequestFields,
  type RequestView,
} from '../../../clients/typescript/index.js';
import { connect, mayBeStored } from './connect.js';
import type { Cost } from './cost.js';
import type { Server } from './find-server.js';
import type { RequestHandle, TrackedOutput } from './tracked-output.js';

/** How long Ctrl-C waits for the server to name a request and to cancel it. */
const CANCEL_MS = 5000;
/** An earlier run's request is of no use. A mismatch comes of a changed deadline or tag. */
const GONE = ['settled', 'not_found', 'idempotency_mismatch'];

export interface TransferListener {
  progressed(ended: number, total: number): void;
  waiting(cause: FanfoldError): void;
  cancelled(id: string): void;
  notCancelled(id: string): void;
}

/** Gets one job's result from the server, by way of an earlier run's request if there is one. */
export class Transfer {
  private readonly fanfold: Fanfold;
  private readonly hangUp = new AbortController();
  private readonly abortable = { signal: this.hangUp.signal };
  /** The request that is being followed, once the server has named it. */
  private id: string | undefined;
  /** A try has failed in a way that may have left a request behind. */
  private inDoubt = false;
  private nextTryAt = 0;
  private interrupted = false;
  private cancelling: Promise<void> | undefined;

  constructor(
    private readonly server: Server,
    private readonly cost: Cost,
    private readonly tracked: TrackedOutput | undefined,
    private readonly listener: TransferListener,
  ) {
    this.fanfold = connect(server, ({ error, waitMs }) => {
      this.inDoubt ||= mayBeStored(error);
      this.nextTryAt = performance.now() + waitMs;
      if (this.interrupted && !this.inDoubt) throw error;
      listener.waiting(error);
    });
  }

  async run(fields: RequestFields): Promise<RequestView> {
    const earlier = this.tracked?.earlierRequest();
    try {
      if (earlier) return await this.takeOver(fields, earlier);
    } catch (error) {
      if (this.interrupted || !(error instanceof ApiError && GONE.includes(error.code)))
        throw error;
    }
    const key = randomUUID();
    this.tracked?.saveRequest({ key });
    return this.follow(this.send(fields, key), { key });
  }

  /** For a zipped format, whose result has no text. */
  async download(id: string): Promise<Buffer> {
    return Buffer.from(await (await this.fanfold.file(id, this.abortable)).arrayBuffer());
  }

  /** Hanging up does not stop a request that has a key, so one that is on its way is waited for. */
  interrupt(): void {
    this.interrupted = true;
    setTimeout(() => this.hangUp.abort(), CANCEL_MS).unref();
    if (this.id !== undefined) this.cancel(this.id);
    else if (performance.now() < this.nextTryAt && !this.inDoubt) this.hangUp.abort();
  }

  private async takeOver(fields: RequestFields, earlier: RequestHandle): Promise<RequestView> {
    const { key, id } = earlier;
    const events = id ? this.fanfold.watch(id, this.abortable) : this.send(fields, key);
    const result = await this.follow(events, earlier);
    if (!result.partial || this.interrupted) return result;
    return this.follow(this.fanfold.streamResume(result.id, fields, this.abortable), { key });
  }

  private send(fields: RequestFields, idempotencyKey: string): AsyncIterable<RequestEvent> {
    return this.fanfold.stream(fields, { idempotencyKey, ...this.abortable });
  }

  /** A request counts towards the cost of the first run that learns its id. */
  private async follow(
    events: AsyncIterable<RequestEvent>,
    { key, id: knownId }: RequestHandle,
  ): Promise<RequestView> {
    let [ended, total] = [0, 0];
    this.id = undefined;
    try {
      for await (const event of events) {
        if (event.type === 'segment') {
          this.listener.progressed(++ended, total);
          continue;
        }
        if (knownId === undefined) this.cost.note(event.request);
        if (event.type === 'result') return event.request;
        total = event.request.counts.total;
        this.admitted(key, event.request.id);
        this.listener.progressed(0, total);
      }
      throw new Error('The stream ended without a result.');
    } catch (error) {
      const cutOff = this.hangUp.signal.aborted && performance.now() >= this.nextTryAt;
      const isUnknown = this.inDoubt || cutOff || mayBeStored(error);
      if (isUnknown && (knownId ?? this.id) === undefined) this.cost.noteUnknown();
      throw error;
    } finally {
      await this.cancelling;
    }
  }

  private admitted(key: string, id: string): void {
    this.id = id;
    this.server.hasAnswered = true;
    if (this.interrupted) this.cancel(id);
    this.tracked?.saveRequest({ key, id });
  }

  /** The stream then ends with the cancelled request. */
  private cancel(id: string): void {
    this.cancelling = this.fanfold.cancel(id, this.abortable).then(
      ({ status }) => (status === 'cancelled' ? this.listener.cancelled(id) : undefined),
      () => {
        this.listener.notCancelled(id);
        this.hangUp.abort();
      },
    );
  }
}
