import {
  ApiError,
  BusyError,
  ConnectionError,
  type Fanfold,
  type RequestEvent,
  type RequestSummary,
  type RequestView,
  type SegmentView,
  SettledError,
} from '../shared/client.js';
import { Store } from '../shared/store.js';
import { sleep } from '../shared/timers.js';
import type { Session } from '../shell/session.js';
import { type Bill, Bills } from './bills.js';
import { fieldsOf, type Order } from './order.js';

/** The longest that a caller may wait. The deadline that was too short is no use for the rest. */
const FINISH_DEADLINE_MS = 300_000;
const REDRAW_MS = 80;
const FIRST_REREAD_MS = 250;
const MAX_REREAD_MS = 4000;

/** What outlasts a reload. */
export interface SavedRun {
  /** Also the idempotency key of its first request. */
  key: string;
  /** Of its file, or the start of its text. Undefined if this tab did not send it. */
  name?: string;
  isFile?: boolean;
  order?: Order;
  request?: RequestSummary;
  bills?: Bill[];
}

/** One text or file on its way: its first request, and the resumes that finish it. */
export class Run extends Store {
  readonly key: string;
  readonly name: string | undefined;
  readonly isFile: boolean;
  readonly order: Order | undefined;
  readonly bills: Bills;
  /** The latest of its requests. */
  request: RequestSummary | undefined;
  /** By index. A segment that has not ended is undefined. */
  segments: (SegmentView | undefined)[] = [];
  /** Its request has closed, and has been read. */
  hasResult = false;
  /** The whole result. A zipped file has none. */
  text: string | undefined;
  /** `sending` until the server names the request, and `rereading` while late segments may come. */
  activity: 'queued' | 'sending' | 'following' | 'rereading' | undefined;
  /** What ended the last activity. */
  error: unknown;
  /** Why the client is waiting to try again. */
  delay: unknown;
  cancelling = false;
  private readonly fanfold: Fanfold;
  private current = new AbortController();
  /** Until then it waits to try again. With `inDoubt`, an earlier try may have been stored. */
  private nextTryAt = 0;
  private inDoubt = false;
  private redraw: number | undefined;

  constructor(
    private readonly session: Session,
    saved: SavedRun,
  ) {
    super();
    this.key = saved.key;
    this.name = saved.name;
    this.isFile = saved.isFile ?? false;
    this.order = saved.order;
    this.request = saved.request;
    this.bills = new Bills(saved.bills);
    this.fanfold = session.connect({
      onRetry: ({ error, waitMs }) => this.noteDelay(error, waitMs),
    });
  }

  get saved(): SavedRun {
    const { key, name, isFile, order, request } = this;
    return { key, name, isFile, order, request, bills: this.bills.all };
  }

  get isBusy(): boolean {
    return this.activity !== undefined && this.activity !== 'rereading';
  }

  /** Those that a worker still has, although the request has closed. */
  get runningSegments(): number {
    return this.segments.filter((segment) => segment?.running).length;
  }

  get isSettled(): boolean {
    return this.error instanceof SettledError;
  }

  /** The server may have acted or not, so the same call should be made again. */
  get isInterrupted(): boolean {
    const { error } = this;
    return error instanceof ConnectionError || (error instanceof ApiError && error.status >= 500);
  }

  get canFinish(): boolean {
    return this.hasResult && this.request?.partial === true && !this.isBusy && !this.isSettled;
  }

  /** Sends the order when `inTurn` lets it. Sending it again joins the first request. */
  send(inTurn: (send: () => Promise<void>) => Promise<void>): void {
    const { order, key } = this;
    if (!order) return;
    this.cancelling = false;
    void this.perform('queued', async (signal) => {
      await inTurn(async () => {
        signal.throwIfAborted();
        this.enter('sending');
        const fields = await fieldsOf(order);
        await this.follow(this.fanfold.stream(fields, { idempotencyKey: key, signal }));
      });
    });
  }

  /** Reads its request, and follows it if it is still active. */
  open(): void {
    const id = this.request?.id;
    if (id === undefined || this.isBusy) return;
    void this.perform('following', (signal) => this.follow(this.fanfold.watch(id, { signal })));
  }

  finish(): void {
    const id = this.request?.id;
    if (id === undefined || this.isBusy) return;
    const fields = { deadlineMs: FINISH_DEADLINE_MS, fallback: 'source' } as const;
    this.cancelling = false;
    void this.perform('sending', (signal) =>
      this.follow(this.fanfold.streamResume(id, fields, { signal })),
    );
  }

  /** A request that is being sent is cancelled as soon as it has an id. */
  cancel(): void {
    this.cancelling = true;
    const isUnsent =
      this.activity === 'queued' || (!this.inDoubt && performance.now() < this.nextTryAt);
    if (this.activity !== 'following' && isUnsent) {
      this.current.abort();
      this.enter(undefined);
    } else if (this.activity === 'following' && this.request) {
      // The stream stays open, and brings the result of what was done.
      this.fanfold.cancel(this.request.id, { signal: this.session.signal }).catch((error) => {
        this.cancelling = false;
        this.fail(error);
      });
    }
    this.changed();
  }

  /** Takes one of its requests from the account's list, which shows that the server is there. */
  observe(listed: RequestSummary): void {
    this.bills.note(listed);
    if (this.delay instanceof ConnectionError) this.delay = undefined;
    const known = this.request;
    const isNews =
      !known ||
      listed.resumedFrom === known.id ||
      (listed.id === known.id &&
        (listed.counts.done > known.counts.done ||
          (known.status === 'active' && listed.status !== 'active')));
    if (!this.activity && isNews) this.request = listed;
    const wasOpened = this.segments.length > 0;
    if (!this.activity && ((isNews && wasOpened) || this.isInterrupted)) this.open();
    this.changed();
  }

  /** Runs one activity in place of the last, and then waits for late segments. It never rejects. */
  private async perform(
    activity: Run['activity'],
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    this.current.abort();
    this.current = new AbortController();
    const signal = AbortSignal.any([this.current.signal, this.session.signal]);
    this.error = undefined;
    this.enter(activity);
    try {
      await work(signal);
      await this.collectLateWork(signal);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
    if (!signal.aborted) this.enter(undefined);
  }

  private async follow(events: AsyncIterable<RequestEvent>): Promise<void> {
    for await (const event of events) {
      if (event.type === 'request') this.begin(event.request);
      else if (event.type === 'segment') this.add(event.segment);
      else this.show(event.request);
    }
  }

  private begin(request: RequestSummary): void {
    this.request = request;
    this.inDoubt = false;
    this.hasResult = false;
    this.text = undefined;
    this.bills.note(request);
    this.segments = Array.from({ length: request.counts.total }, (_, index) =>
      this.segments[index]?.status === 'done' ? this.segments[index] : undefined,
    );
    this.enter('following');
    if (this.cancelling) this.cancel();
  }

  private add(segment: SegmentView): void {
    this.segments[segment.index] = segment;
    this.delay = undefined;
    // However many segments arrive, the page is drawn a few times a second.
    this.redraw ??= window.setTimeout(() => {
      this.redraw = undefined;
      this.changed();
    }, REDRAW_MS);
  }

  private show(result: RequestView): void {
    const { segments, text, ...summary } = result;
    this.request = summary;
    this.hasResult = true;
    this.text = Array.isArray(text) ? text.join('\n\n') : (text ?? undefined);
    this.bills.note(result);
    // A done segment never changes. Keeping its object spares drawing it again.
    this.segments = segments.map((segment, index) =>
      this.segments[index]?.status === 'done' ? this.segments[index] : segment,
    );
    this.cancelling = false;
    this.enter('rereading');
  }

  /** Segments that workers had begun at the deadline or the cancel still finish, and are billed. */
  private async collectLateWork(signal: AbortSignal): Promise<void> {
    for (let waitMs = FIRST_REREAD_MS; this.request; waitMs = Math.min(2 * waitMs, MAX_REREAD_MS)) {
      const { request } = this;
      await this.bills.readEarlier(this.fanfold, request, signal);
      if (this.runningSegments === 0) return;
      await sleep(waitMs);
      this.show(await this.fanfold.get(request.id, { signal }));
    }
  }

  private noteDelay(error: unknown, waitMs: number): void {
    this.delay = error;
    this.nextTryAt = performance.now() + waitMs;
    this.inDoubt ||= !(error instanceof BusyError);
    if (this.cancelling && this.activity === 'sending') this.cancel();
    this.changed();
  }

  private fail(error: unknown): void {
    this.session.report(error);
    if (error instanceof SettledError && error.problem.record) this.bills.noteSettled(error);
    this.error = error;
    this.changed();
  }

  private enter(activity: Run['activity']): void {
    this.activity = activity;
    this.nextTryAt = 0;
    this.delay = undefined;
    this.changed();
  }
}
