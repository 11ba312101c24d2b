import { unescape } from 'node:querystring';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { type Dispatcher, Pool } from 'undici';
import type { EngineError } from '../engine.js';
import { aborted, invalidReply } from '../failures.js';
import { connectionFailure, statusFailure } from './http-failures.js';

/** Room for the longest result with every character escaped, and for what surrounds it. */
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON over kept-alive connections to one server. Every failure is an `EngineError`. */
export class JsonClient {
  private readonly pool: Pool;
  private readonly headers: Record<string, string> = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'fanfold',
  };

  constructor(
    private readonly url: URL,
    bearerToken?: string,
  ) {
    // The caller's signal is the only time limit.
    this.pool = new Pool(url.origin, { connectTimeout: 0, headersTimeout: 0, bodyTimeout: 0 });
    if (bearerToken !== undefined) {
      this.headers.authorization = `Bearer ${bearerToken}`;
    } else if (url.username || url.password) {
      const credentials = Buffer.from(unescape(`${url.username}:${url.password}`));
      this.headers.authorization = `Basic ${credentials.toString('base64')}`;
    }
  }

  /** Posts `body`, or gets without one. `route` is added to the path of the client's URL. */
  async send(route: string, body: object | undefined, signal: AbortSignal): Promise<unknown> {
    if (signal.aborted) throw aborted();
    const { pathname, search } = this.url;
    const reply = await this.exchange(signal, {
      method: body ? 'POST' : 'GET',
      path: (route ? pathname.replace(/\/$/, '') + route : pathname) + search,
      headers: this.headers,
      body: JSON.stringify(body),
    });
    try {
      return JSON.parse(utf8.decode(reply));
    } catch {
      throw invalidReply("The engine's reply is not JSON in UTF-8.");
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  /** Unlike `request`, `dispatch` builds no stream, and lets an abort end a wait to connect. */
  private exchange(signal: AbortSignal, request: Dispatcher.DispatchOptions): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      let transfer: Dispatcher.DispatchController | undefined;
      const fail = (error: EngineError): void => {
        signal.removeEventListener('abort', onAbort);
        reject(error);
      };
      const stop = (error: EngineError): void => {
        fail(error);
        transfer?.abort(error);
      };
      const onAbort = (): void => stop(aborted());
      signal.addEventListener('abort', onAbort);

      this.pool.dispatch(request, {
        onRequestStart(controller) {
          transfer = controller;
          if (signal.aborted) onAbort();
        },
        onResponseStart(_, status, headers) {
          // Dropping the connection is the sure way not to wait for a refusal's body.
          if (status > 200) stop(statusFailure(status, headers));
        },
        onResponseData(_, chunk) {
          bytes += chunk.length;
          if (bytes <= MAX_REPLY_BYTES) chunks.push(chunk);
          else stop(invalidReply(`The engine's reply is larger than ${MAX_REPLY_BYTES} bytes.`));
        },
        onResponseEnd() {
          signal.removeEventListener('abort', onAbort);
          resolve(Buffer.concat(chunks));
        },
        onResponseError: (_, error) => fail(connectionFailure(error)),
      });
    });
  }
}
