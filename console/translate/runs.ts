import pLimit from 'p-limit';
import type { RequestSummary } from '../shared/client.js';
import { Store } from '../shared/store.js';
import type { Session } from '../shell/session.js';
import { isSameWork, type Order } from './order.js';
import { Run, type SavedRun } from './run.js';

/** Each holds a connection, and a browser opens only six to one server. */
const RUNS_AT_ONCE = 3;
const NAME_LENGTH = 60;

interface Saved {
  runs: SavedRun[];
  selected: string | undefined;
}

/** The runs that this tab has sent, and the account's other unsettled requests. Latest first. */
export class Runs extends Store {
  all: Run[] = [];
  selected: Run | undefined;
  private readonly inTurn = pLimit(RUNS_AT_ONCE);

  constructor(private readonly session: Session) {
    super();
    const { runs = [], selected } = session.restore<Saved>('runs') ?? {};
    this.all = runs.map((saved) => this.create(saved));
    // The page went before the server had named these requests.
    for (const run of this.all) if (!run.request) run.send(this.inTurn);
    this.select(this.all.find(({ key }) => key === selected));

    const { signal } = session;
    addEventListener('pagehide', () => this.save(), { signal });
    addEventListener('beforeunload', (event) => this.warnOfUnsentFiles(event), { signal });
  }

  /**
   * Sends each order that has not been sent yet, and finishes those that are partial. Returns the
   * orders that had been sent, for `sendAnew`.
   */
  send(orders: Order[]): Order[] {
    const repeated: Order[] = [];
    const runs = orders.map((order) => {
      const earlier = this.all.find((run) => run.order && isSameWork(run.order, order));
      if (!earlier || !this.carryOn(earlier)) return this.start(order);
      if (!earlier.isBusy) repeated.push(order);
      return earlier;
    });
    this.show(runs);
    return repeated;
  }

  sendAnew(orders: Order[]): void {
    this.show(orders.map((order) => this.start(order)));
  }

  retry(run: Run): void {
    if (run.request) run.open();
    else run.send(this.inTurn);
  }

  select(run: Run | undefined): void {
    this.selected = run;
    if (run && !run.hasResult) run.open();
    this.save();
    this.changed();
  }

  /** Takes the latest of the account's unsettled requests. A resume joins the run that it finishes. */
  observe(latestFirst: RequestSummary[]): void {
    // A request that is being sent can be listed before its run knows the id.
    const isSending = this.all.some((run) => !run.request && run.activity === 'sending');
    const listed = new Set<Run>();
    for (const request of latestFirst.toReversed()) {
      let run = this.all.find(
        ({ bills }) => bills.has(request.id) || bills.has(request.resumedFrom),
      );
      if (!run && isSending) continue;
      if (!run) this.all.unshift((run = this.create({ key: request.id })));
      run.observe(request);
      listed.add(run);
    }
    const isCurrent = (run: Run): boolean =>
      run.name === undefined
        ? !this.isSentHere(run) && listed.has(run)
        : !hasExpired(run) || listed.has(run);
    this.all = this.all.filter((run) => run === this.selected || run.hasResult || isCurrent(run));
    this.changed();
  }

  /** Goes on with an earlier run in place of a new one, if that can be done. */
  private carryOn(run: Run): boolean {
    if (run.isBusy) return true;
    if (run.isInterrupted) this.retry(run);
    else if (!run.request || run.isSettled) this.all = this.all.filter((other) => other !== run);
    else if (run.request.partial) run.finish();
    return this.all.includes(run);
  }

  private start(order: Order): Run {
    const { input } = order;
    const isFile = typeof input !== 'string';
    const name = isFile ? input.name : startOf(input);
    // A page that is served over plain HTTP has no `crypto.randomUUID`.
    const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const run = this.create({ key, name, isFile, order });
    run.send(this.inTurn);
    return run;
  }

  private show(runs: Run[]): void {
    this.all = [...runs, ...this.all.filter((run) => !runs.includes(run))];
    this.select(runs[0]);
  }

  private create(saved: SavedRun): Run {
    const run = new Run(this.session, saved);
    let id = run.request?.id;
    run.subscribe(() => {
      if (run.name !== undefined && id !== run.request?.id) this.save();
      id = run.request?.id;
      this.changed();
    });
    return run;
  }

  private isSentHere({ key }: Run): boolean {
    return this.all.some((run) => run.name !== undefined && run.bills.has(key));
  }

  /** A text is kept while it may have to be sent again, and for the latest run. A file cannot be. */
  private save(): void {
    const kept = this.all.filter((run) =>
      run.request
        ? run.name !== undefined || run === this.selected
        : run.isBusy || run.isInterrupted,
    );
    const runs = kept.map((run, at) => ({
      ...run.saved,
      order: !run.isFile && (at === 0 || !run.request) ? run.order : undefined,
    }));
    this.session.store('runs', { runs, selected: this.selected?.key } satisfies Saved);
  }

  private warnOfUnsentFiles(event: Event): void {
    if (this.all.some((run) => run.isFile && run.isBusy && !run.request)) event.preventDefault();
  }
}

function hasExpired({ request }: Run): boolean {
  return Boolean(request?.expiresAt && new Date(request.expiresAt) < new Date());
}

function startOf(text: string): string {
  const characters = [
    ...text
      .trim()
      .slice(0, 4 * NAME_LENGTH)
      .replace(/\s+/g, ' '),
  ];
  return characters.slice(0, NAME_LENGTH).join('') + (characters.length > NAME_LENGTH ? '…' : '');
}
