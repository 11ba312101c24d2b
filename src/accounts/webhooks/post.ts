import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { retryAfterMs } from '../../engines/remote/http-failures.js';
import { type AddressPolicy, ForbiddenAddressError } from './addresses.js';
import type { Message } from './signature.js';

/** Only the status counts. A short body is read so that an ordinary receiver sees no reset. */
const MAX_BODY_BYTES = 16 * 1024;
const MAX_BODY_MS = 1000;

/** How an attempt went. `error` is undefined if the receiver took the event. */
export interface Outcome {
  error?: string;
  status?: number;
  retryAfterMs?: number;
}

interface PostOptions {
  addresses: AddressPolicy;
  timeoutMs: number;
}

/** Makes one attempt, on a connection of its own. It follows no redirect and never rejects. */
export async function post(url: string, message: Message, options: PostOptions): Promise<Outcome> {
  const signal = AbortSignal.timeout(options.timeoutMs);
  try {
    const { statusCode: status = 0, headers } = await send(url, message, options.addresses, signal);
    if (status >= 200 && status < 300) return { status };
    const note = status >= 300 && status < 400 ? ' Redirects are not followed.' : '';
    const error = `The receiver answered with status ${status}.${note}`;
    return { error, status, retryAfterMs: retryAfterMs(headers) };
  } catch (error) {
    if (error instanceof ForbiddenAddressError) return { error: error.message };
    if (signal.aborted) return { error: `No answer came within ${options.timeoutMs} ms.` };
    const { code = 'no reply' } = error as NodeJS.ErrnoException;
    return { error: `The connection to the receiver failed (${code}).` };
  }
}

function send(
  url: string,
  { headers, body }: Message,
  addresses: AddressPolicy,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const target = urlToHttpOptions(new URL(url));
  const host = String(target.hostname);
  // A literal address is never looked up.
  if (isIP(host) && !addresses.allows(host)) throw new ForbiddenAddressError(host);
  const { request } = target.protocol === 'https:' ? https : http;
  const { lookup } = addresses;
  return new Promise((resolve, reject) => {
    let reply: IncomingMessage | undefined;
    let failure = new Error('closed without a reply');
    request({ ...target, method: 'POST', headers, agent: false, lookup, signal })
      .on('response', (response) => discardBody((reply = response)))
      .on('error', (error) => (failure = error))
      .on('close', () => (reply ? resolve(reply) : reject(failure)))
      .end(body);
  });
}

function discardBody(response: IncomingMessage): void {
  const timer = setTimeout(() => response.destroy(), MAX_BODY_MS);
  let bytes = 0;
  response.on('close', () => clearTimeout(timer));
  response.on('data', (chunk: Buffer) => {
    if ((bytes += chunk.length) > MAX_BODY_BYTES) response.destroy();
  });
}
