import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const shout = ({ text }) => text.toUpperCase();

/**
 * The remote end of an `http` engine. `answer(call)` gives the result, or `{status, headers, body}`,
 * or a promise of either. By default the result is the text in upper case.
 */
export class ControlledEngine {
  calls = [];
  answer = shout;
  #held = [];
  #server = createServer((request, response) => this.#serve(request, response).catch(() => {}));

  async start() {
    this.#server.keepAliveTimeout = 600_000;
    await once(this.#server.listen(this.port ?? 0, '127.0.0.1', 4096), 'listening');
    this.port = this.#server.address().port;
    this.url = `http://127.0.0.1:${this.port}/`;
    return this;
  }

  /** Keeps the calls that match waiting, until `release`. */
  hold(matches = () => true) {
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
  release(matches = () => true) {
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

  async #serve(request, response) {
    const call = { ...(await json(request)), at: performance.now(), aborted: false };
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
