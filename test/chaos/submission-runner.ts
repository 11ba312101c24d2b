import { setTimeout as sleep } from 'node:timers/promises';
import { now } from './clock.js';

const RESENDS = 4;
const POLL_MS = 400;
/** Two settlers look every second. */
const SETTLED_WITHIN_MS = 700;

/** Acts as the caller of one submission or resume, from its first send to its last read. */
export class SubmissionRunner {
  requestId;
  /** The request as it was last shown. */
  view;
  closed = false;
  firstNode;

  constructor(
    readonly submission,
    readonly customer,
    readonly client,
    readonly random,
    /** For a resume, the runner of the request that it resumes. */
    readonly first,
  ) {
    this.firstNode = random.between(0, 1);
  }

  /** Resolves once the caller has its answer, or has given up. */
  async run() {
    const { mode } = this.submission;
    const polls = mode.startsWith('poll');
    if (this.first) await this.#awaitMoment();
    if (mode === 'leave') return this.#sendUntilAnswered({ async: true });
    const hangUpMs = mode === 'hang up' ? this.random.between(5, 400) : undefined;
    const sending = this.#sendUntilAnswered({ async: polls, hangUpMs });
    if (mode === 'send twice at once') await this.#send(1, {});
    if (mode.endsWith('cancel')) {
      await (polls ? sending : this.#send(1, { async: true }));
      await sleep(this.random.between(0, 200));
      if (this.requestId) await this.#cancel();
    }
    await sending;
    // Polling ends after the deadline. The checker reports a request that never closed.
    for (let left = this.submission.deadlineMs + 2000; left > 0 && this.#open; left -= POLL_MS) {
      await sleep(POLL_MS);
      await this.#read();
    }
  }

  /** Reads again shortly before settlement, to see late segments and overwritten results. */
  async recheck() {
    await sleep(this.random.between(1500, 3500));
    if (this.submission.keyed && this.random.chance(0.2)) await this.#send(1, {});
    else if (this.requestId) await this.#read();
  }

  /** A resume is sent at once, or races the first request's cancel or settlement. */
  async #awaitMoment() {
    const { status, expiresAt } = this.first.view;
    if (status === 'active') {
      await sleep(this.random.between(0, 1000));
      void this.first.#cancel();
      await sleep(this.random.between(0, 30));
    } else if (this.submission.racesSettlement) {
      const dueInMs = Math.max(Date.parse(expiresAt) - now(), 0);
      await sleep(dueInMs + this.random.between(0, SETTLED_WITHIN_MS));
    }
  }

  get #open() {
    return this.requestId !== undefined && !this.closed;
  }

  async #sendUntilAnswered({ async, hangUpMs }) {
    let { status } = await this.#send(0, { async, hangUpMs });
    for (let sends = 1; this.submission.keyed && sends <= RESENDS; sends++) {
      if (![null, 409, 503].includes(status)) return;
      await sleep(250 * sends);
      ({ status } = await this.#send(sends, { async }));
    }
  }

  #send(nodeOffset, { async, hangUpMs }) {
    const { id, sources, texts, engine, namesEngine, deadlineMs, whenBusy, keyed, hasGlossary } =
      this.submission;
    const headers = async ? { Prefer: 'respond-async' } : {};
    if (this.first) {
      const body = { deadlineMs, whenBusy, ...(namesEngine && { engine }) };
      const path = `/${this.first.view.id}/resume`;
      return this.#call(nodeOffset, 'resume', path, { body, headers, hangUpMs, async });
    }
    const { glossaryId } = this.customer;
    const terms = hasGlossary && { glossaryId, sourceLang: 'en', targetLang: 'es' };
    const params = { submission: id, texts };
    return this.#call(nodeOffset, 'send', '', {
      body: { segments: sources, engine, deadlineMs, whenBusy, params, ...terms },
      headers: { ...headers, ...(keyed && { 'Idempotency-Key': id }) },
      hangUpMs,
      async,
    });
  }

  #cancel() {
    return this.#call(1, 'cancel', `/${this.requestId}/cancel`);
  }

  #read() {
    return this.#call(this.random.between(0, 1), 'read', `/${this.requestId}`);
  }

  /** An odd `nodeOffset` goes through the other node. */
  async #call(nodeOffset, kind, path, { async, ...options } = {}) {
    const asked = kind === 'resume' ? this.first.view.id : this.requestId;
    const { exchange } = await this.client.call(
      this.firstNode + nodeOffset,
      this.customer.key,
      `/v1/requests${path}`,
      {
        method: kind === 'read' ? 'get' : 'post',
        about: { kind, submission: this.submission.id, asked, async },
        ...options,
      },
    );
    const { status, view, record, maybeId } = exchange;
    // The first request was settled, which says nothing of its resume.
    if (kind === 'resume' && record?.requestId === asked) return exchange;
    // Its answer was lost, and names the first request: that was whole, and nothing was stored.
    if (kind === 'resume' && maybeId === asked)
      return Object.assign(exchange, { maybeId: undefined });
    if (kind === 'resume' && view?.id === asked) {
      const submission = this.first.submission.id;
      return Object.assign(exchange, { kind: 'resume of a whole', submission });
    }
    this.view = view ?? this.view;
    this.requestId = view?.id ?? record?.requestId ?? this.requestId ?? maybeId;
    if (status === 404 || record || (view && view.status !== 'active')) this.closed = true;
    return exchange;
  }
}
