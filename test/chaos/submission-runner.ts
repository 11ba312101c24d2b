import { setTimeout as sleep } from 'node:timers/promises';

const RESENDS = 4;
const POLL_MS = 400;

/** Acts as the caller of one submission, from its first send to its last read. */
export class SubmissionRunner {
  requestId;
  closed = false;
  firstNode;

  constructor(
    readonly submission,
    readonly key,
    readonly client,
    readonly random,
  ) {
    this.firstNode = random.between(0, 1);
  }

  /** Resolves once the caller has its answer, or has given up. */
  async run() {
    const { mode } = this.submission;
    const polls = mode.startsWith('poll');
    const hangUpMs = mode === 'hang up' ? this.random.between(5, 400) : undefined;
    const sending = this.#sendUntilAnswered({ async: polls, hangUpMs });
    if (mode === 'send twice at once') await this.#send(1, {});
    if (mode.endsWith('cancel')) {
      await (polls ? sending : this.#send(1, { async: true }));
      await sleep(this.random.between(0, 200));
      if (this.requestId) await this.#call(1, 'cancel', `/${this.requestId}/cancel`);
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

  get #open() {
    return this.requestId !== undefined && !this.closed;
  }

  async #sendUntilAnswered({ async, hangUpMs }) {
    let { status } = await this.#send(0, { async, hangUpMs });
    for (let sends = 1; this.submission.keyed && sends <= RESENDS; sends++) {
      if (status !== null && status !== 503) return;
      await sleep(250 * sends);
      ({ status } = await this.#send(sends, { async }));
    }
  }

  #send(nodeOffset, { async, hangUpMs }) {
    const { id, sources, deadlineMs, keyed } = this.submission;
    return this.#call(nodeOffset, 'send', '', {
      body: { segments: sources, deadlineMs, params: { submission: id } },
      headers: {
        ...(async && { Prefer: 'respond-async' }),
        ...(keyed && { 'Idempotency-Key': id }),
      },
      hangUpMs,
    });
  }

  #read() {
    return this.#call(this.random.between(0, 1), 'read', `/${this.requestId}`);
  }

  /** An odd `nodeOffset` goes through the other node. */
  async #call(nodeOffset, kind, path, options) {
    const { exchange } = await this.client.call(
      this.firstNode + nodeOffset,
      this.key,
      `/v1/requests${path}`,
      {
        method: kind === 'read' ? 'get' : 'post',
        about: { kind, submission: this.submission.id, asked: this.requestId },
        ...options,
      },
    );
    const { status, view, record, maybeId } = exchange;
    this.requestId = view?.id ?? record?.requestId ?? this.requestId ?? maybeId;
    if (status === 404 || record || (view && view.status !== 'active')) this.closed = true;
    return exchange;
  }
}
