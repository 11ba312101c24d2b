import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface EngineCall {
  requestId: string;
  index: number;
  attempt: number;
  text: string;
  params: Record<string, unknown>;
  /** When it arrived, by `performance.now()`. */
  at: number;
  /** Whether the worker hung up before the answer. */
  aborted: boolean;
}

type Answer = string | { status?: number; headers?: object; body?: object };
type CallFilter = (call: EngineCall) => boolean;

const shout = ({ text }: EngineCall) => text.toUpperCase();

/**
 * The remote end of an `http` engine. `answer(call)` gives the result, or `{status, headers, body}`,
 * or a promise of either. By default the result is the text in upper case.
 */
export class ControlledEngine {
  url!: string;
  port?: number;
  calls: EngineCall[] = [];
  answer: (call: EngineCall) => Answer | Promise<Answer> = shout;
  #held: { call: EngineCall; go: () => void }[] = [];
  #server = createServer((request, response) => this.#serve(request, response).catch(() => {}));

  async start() {
    this.#server.keepAliveTimeout = 600_000;
    await once(this.#server.listen(this.port ?? 0, '127.0.0.1', 4096), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
    this.url = `http://127.0.0.1:${this.port}/`;
    return this;
  }

  /** Keeps the calls that match waiting, until `release`. */
  hold(matches: CallFilter = () => true) {
    this.answer = (call) =>
      matches(call)
        ? new Promise((resolve) => this.#held.push({ call, go: () => resolve(shout(call)) }))
        : shout(call);
  }

  /** The calls that are waiting, and whose worker is still there. */
  get held() {
    return this.#held.map(({ call }) => call).filter((call) => !call.aborted);
  }

  /** Answers the held calls that match. Later calls are still held. */
  release(matches: CallFilter = () => true) {
    const released = this.#held.filter(({ call }) => matches(call));
    this.#held = this.#held.filter((held) => !released.includes(held));
    for (const { go } of released) go();
  }

  /** Answers everything, now and from now on. */
  resume() {
    this.answer = shout;
    this.release();
  }

  reset() {
    this.resume();
    this.calls = [];
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const call = {
      ...((await json(request)) as EngineCall),
      at: performance.now(),
      aborted: false,
    };
    response.on('close', () => (call.aborted = !response.writableEnded));
    this.calls.push(call);
    const answer = await this.answer(call);
    const reply = typeof answer === 'string' ? { body: { text: answer } } : answer;
    response.writeHead(reply.status ?? 200, {
      'Content-Type': 'application/json',
      ...reply.headers,
    });
    response.end(JSON.stringify(reply.body ?? {}));
  }
}
