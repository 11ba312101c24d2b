import { setTimeout as sleep } from 'node:timers/promises';

const RESENDS = 4;
const POLL_MS = 400;

/** Takes one order from its first send to its last read. */
export class Errand {
  constructor(order, key, wire, random) {
    Object.assign(this, { order, key, wire, random, side: random.between(0, 1) });
  }

  /** Resolves once the caller has its answer, or has given up. */
  async run() {
    const { manner } = this.order;
    const polls = manner.startsWith('poll');
    const hangUpMs = manner === 'hang up' ? this.random.between(5, 400) : undefined;
    const sending = this.#sendUntilAnswered({ async: polls, hangUpMs });
    if (manner === 'send twice at once') await this.#send(1, {});
    if (manner.endsWith('cancel')) {
      await (polls ? sending : this.#send(1, { async: true }));
      await sleep(this.random.between(0, 200));
      if (this.requestId) await this.#call(1, 'cancel', `/${this.requestId}/cancel`);
    }
    await sending;
    // A request that never closes is the checker's business.
    for (let left = this.order.deadlineMs + 2000; left > 0 && this.#open; left -= POLL_MS) {
      await sleep(POLL_MS);
      await this.#read();
    }
  }

  /** Shortly before settlement, to see late segments and any result that was written over. */
  async lookBack() {
    await sleep(this.random.between(1500, 3500));
    if (this.order.keyed && this.random.chance(0.2)) await this.#send(1, {});
    else if (this.requestId) await this.#read();
  }

  get #open() {
    return this.requestId !== undefined && !this.over;
  }

  async #sendUntilAnswered({ async, hangUpMs }) {
    let { status } = await this.#send(0, { async, hangUpMs });
    for (let sends = 1; this.order.keyed && sends <= RESENDS; sends++) {
      if (status !== null && status !== 503) return;
      await sleep(250 * sends);
      ({ status } = await this.#send(sends, { async }));
    }
  }

  #send(hop, { async, hangUpMs }) {
    const { id, sources, deadlineMs, keyed } = this.order;
    return this.#call(hop, 'send', '', {
      body: { segments: sources, deadlineMs, params: { order: id } },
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

  /** An odd `hop` goes through the other node. */
  async #call(hop, kind, path, options) {
    const { exchange } = await this.wire.call(this.side + hop, this.key, `/v1/requests${path}`, {
      method: kind === 'read' ? 'get' : 'post',
      about: { kind, order: this.order.id, asked: this.requestId },
      ...options,
    });
    const { status, view, record, maybeId } = exchange;
    this.requestId = view?.id ?? record?.requestId ?? this.requestId ?? maybeId;
    if (status === 404 || record || (view && view.status !== 'active')) this.over = true;
    return exchange;
  }
}
