import assert from 'node:assert/strict';
import type { FanfoldProcess } from '../../test/support/process.js';
import { type Bill, billFor, type Fanfold } from '../contenders/fanfold.js';
import type { Reply } from './http.js';
import { checkResults, newSegments } from './load.js';

const [PER_SECOND, SEGMENTS, CALL_MS, DEADLINE_MS] = [20, 10, 100, 10_000];

/** Sends requests at a fixed rate until it is stopped, to the API nodes of `rotation` in turn. */
export class SteadyCallers {
  static readonly DESCRIPTION =
    `${PER_SECOND} requests a second, of ${SEGMENTS} segments of ${CALL_MS} ms, ` +
    `with a deadline of ${DEADLINE_MS / 1000} s and no retries.`;

  readonly replies: Reply[] = [];
  /** The requests that got no whole and right answer. */
  readonly failures: { sentAt: number; answeredAt: number; reason: string }[] = [];
  /** What each whole answer should cost, by its id. */
  readonly owed = new Map<string, Bill>();
  readonly #calls: Promise<unknown>[] = [];
  readonly #timer = setInterval(() => {
    const sentAt = performance.now();
    const fail = ({ message }: Error) =>
      this.failures.push({ sentAt, answeredAt: performance.now(), reason: message });
    this.#calls.push(this.#call().catch(fail));
  }, 1000 / PER_SECOND);

  constructor(
    private readonly fanfold: Fanfold,
    readonly rotation: FanfoldProcess[],
  ) {}

  get sent() {
    return this.#calls.length;
  }

  /** Resolves once every request has ended. */
  async stop() {
    clearInterval(this.#timer);
    await Promise.all(this.#calls);
  }

  async #call() {
    const segments = newSegments(SEGMENTS);
    const reply = await this.fanfold.attempt(
      { segments, params: { ms: CALL_MS }, deadlineMs: DEADLINE_MS },
      this.rotation[this.sent % this.rotation.length],
    );
    this.replies.push(reply);
    const { status, body, whole } = reply;
    assert(whole, `${status} ${JSON.stringify(body.counts ?? body)}`);
    checkResults(segments, body, CALL_MS);
    this.owed.set(body.id, billFor(segments, body.segments));
  }
}
