import {
  ApiError,
  type Bill,
  type Bills,
  type Run as ClientRun,
  ConnectionError,
  type Fanfold,
  NotSentError,
  type RequestEvent,
  type RequestSummary,
  type RequestView,
  type SegmentView,
  SettledError,
} from '../shared/client.js';
import { Store } from '../shared/store.js';
import type { Session } from '../shell/session.js';
import { fieldsOf, type Order } from './order.js';

/** The deadline that was too short is no use for the rest. */
const FINISH_DEADLINE_MS = 300_000;
const REDRAW_MS = 80;

/** What outlasts a reload. */
export interface SavedRun {
  /** Also the idempotency key of its first request. */
  key: string;
  /** Of its order. Undefined if this tab did not send it, or its file could not be read. */
  fingerprint?: string;
  /** Of its files, which are all alike, or the start of its text. None if this tab did not send it. */
  names?: string[];
  isFile?: boolean;
  options?: Order['options'];
  /** A file cannot be saved, and a text only is while it may have to be sent again. */
  input?: Order['input'];
  inDoubt?: boolean;
  request?: RequestSummary;
  bills?: Bill[];
}

/** What the page shows of one text or file: its first request, and the resumes that finish it. */
export class Run extends Store {
  readonly key: string;
  readonly fingerprint: string | undefined;
  readonly isFile: boolean;
  readonly options: Order['options'] | undefined;
  names: string[];
  input: Order['input'] | undefined;
  /** The latest of its requests. */
  request: RequestSummary | undefined;
  /** By index. A segment that has not ended is undefined. */
  segments: (SegmentView | undefined)[] = [];
  /** Its request has closed, and has been read. */
  hasResult = false;
  /** The whole result. A binary file has none. */
  text: string | undefined;
  /** `sending` until the server names the request, and `rereading` while late segments may come. */
  activity: 'queued' | 'sending' | 'following' | 'rereading' | undefined;
  /** What ended the last activity. */
  error: unknown;
  /** Why the client is waiting to try again. */
  delay: unknown;
  cancelling = false;
  private readonly remote: ClientRun;
  private current = new AbortController();
  private redraw: number | undefined;

  constructor(
    private readonly session: Session,
    fanfold: Fanfold,
    saved: SavedRun,
  ) {
    super();
    this.key = saved.key;
    this.fingerprint = saved.fingerprint;
    this.names = saved.names ?? [];
    this.isFile = saved.isFile ?? false;
    this.options = saved.options;
    this.input = saved.input;
    this.request = saved.request;
    this.remote = fanfold.run({
      bills: saved.bills,
      onEvent: (event) => this.note(event),
      onRetry: ({ error }) => {
        this.delay = error;
        this.changed();
      },
    });
    this.remote.inDoubt = saved.inDoubt ?? false;
  }

  get saved(): SavedRun {
    const { key, fingerprint, names, isFile, options, request } = this;
    const input = isFile || request ? undefined : this.input;
    const inDoubt = !request && (this.remote.inDoubt || this.activity === 'sending');
    const bills = this.bills.all;
    return { key, fingerprint, names, isFile, options, input, inDoubt, request, bills };
  }

  get bills(): Bills {
    return this.remote.bills;
  }

  get isSentHere(): boolean {
    return this.names.length > 0;
  }

  get isBusy(): boolean {
    return this.activity !== undefined && this.activity !== 'rereading';
  }

  get canCancel(): boolean {
    const isActive = this.request?.status === 'active' && !this.isSettled;
    return !this.cancelling && (this.isBusy || isActive);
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
    if (!this.request && !this.isBusy && this.remote.inDoubt && error === undefined) return true;
    return error instanceof ConnectionError || (error instanceof ApiError && error.status >= 500);
  }

  get canFinish(): boolean {
    return this.hasResult && this.request?.partial === true && !this.isBusy && !this.isSettled;
  }

  /** Sends the order when `inTurn` lets it. Sending it again joins the first request. */
  send(inTurn: (send: () => Promise<void>) => Promise<void>): void {
    const { input, options, key } = this;
    if (input === undefined || !options) return;
    this.cancelling = false;
    void this.perform('queued', (signal) =>
      inTurn(async () => {
        signal.throwIfAborted();
        const fields = await fieldsOf({ input, options });
        signal.throwIfAborted();
        this.enter('sending');
        const result = this.remote.send(fields, { idempotencyKey: key, signal });
        if (this.cancelling) this.cancel();
        await result;
      }),
    );
  }

  /** Reads its request, and follows it if it is still active. */
  open(): void {
    const id = this.request?.id;
    if (id === undefined || this.isBusy || this.isSettled) return;
    void this.perform('following', (signal) => this.remote.watch(id, { signal }));
  }

  finish(): void {
    const id = this.request?.id;
    if (id === undefined || this.isBusy) return;
    const fields = { deadlineMs: FINISH_DEADLINE_MS, fallback: 'source' } as const;
    this.cancelling = false;
    void this.perform('sending', (signal) => this.remote.resume(id, fields, { signal }));
  }

  cancel(): void {
    this.open();
    this.cancelling = true;
    if (this.activity !== 'queued') {
      // The activity goes on, and brings the result of what was done.
      this.remote.cancel({ signal: this.session.signal }).catch((error) => this.fail(error));
    } else if (!this.remote.inDoubt) {
      this.current.abort();
      this.enter(undefined);
    }
    this.changed();
  }

  /** Asks whether the server still has its request. Only the server's clock can tell. */
  async checkKept(): Promise<void> {
    const { request, session } = this;
    if (!request || this.isBusy || this.isSettled) return;
    try {
      const options = { query: { view: 'summary' }, signal: session.signal };
      await session.fanfold.call('GET', `/v1/requests/${request.id}`, options);
    } catch (error) {
      if (error instanceof SettledError && !this.isBusy && this.request?.id === request.id) {
        this.bills.noteSettled(error);
        this.fail(error);
      }
    }
  }

  /** Takes one of its requests from the account's list, which shows that the server is there. */
  observe(listed: RequestSummary): void {
    this.bills.note(listed);
    if (this.delay instanceof ConnectionError) this.delay = undefined;
    const known = this.request;
    const isNews =
      !known ||
      [known, ...(known.continuations ?? [])].some(({ id }) => id === listed.resumedFrom) ||
      (listed.id === known.id &&
        (listed.counts.done > known.counts.done ||
          (known.status === 'active' && listed.status !== 'active')));
    if (!this.activity && isNews) {
      this.request = listed;
      if (this.isSettled) this.error = undefined;
    }
    const wasOpened = this.segments.length > 0;
    if (!this.activity && ((isNews && wasOpened) || this.isInterrupted)) this.open();
    this.changed();
  }

  /** Runs one activity in place of the last, and then waits for late segments. It never rejects. */
  private async perform(
    activity: Run['activity'],
    work: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    this.current.abort();
    this.current = new AbortController();
    const signal = AbortSignal.any([this.current.signal, this.session.signal]);
    this.error = undefined;
    this.enter(activity);
    try {
      await work(signal);
      await this.remote.waitForCost({ signal });
    } catch (error) {
      if (!signal.aborted && !(error instanceof NotSentError)) this.fail(error);
    }
    if (!signal.aborted) this.enter(undefined);
  }

  private note(event: RequestEvent): void {
    if (event.type === 'request') this.begin(event.request);
    else if (event.type === 'segment') this.add(event.segment);
    else this.show(event.request);
  }

  private begin(request: RequestSummary): void {
    this.request = request;
    this.hasResult = false;
    this.text = undefined;
    this.segments = Array.from({ length: request.counts.total }, (_, index) =>
      this.segments[index]?.status === 'done' ? this.segments[index] : undefined,
    );
    this.enter('following');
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
    // Only an edit changes a done segment. Keeping its object spares drawing it again.
    this.segments = segments.map((segment, index) =>
      this.segments[index]?.status === 'done' && !segment.corrected
        ? this.segments[index]
        : segment,
    );
    this.cancelling = false;
    this.enter('rereading');
  }

  private fail(error: unknown): void {
    this.session.report(error);
    this.error = error;
    this.cancelling = false;
    this.changed();
  }

  private enter(activity: Run['activity']): void {
    this.activity = activity;
    this.delay = undefined;
    this.changed();
  }
}
