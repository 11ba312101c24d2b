import { TextDecoder } from '@exodus/bytes/encoding.js';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { type Dispatcher, request } from 'undici';
import type { RequestSummary, RequestView } from '../../requests/reading/view.dto.js';
import { Failure } from '../failure.js';
import type { Server } from './find-server.js';

/** The server sends a keep-alive every 10 s. */
const SILENCE_MS = 60_000;
const CANCEL_MS = 5000;

export interface Upload {
  bytes: Buffer;
  contentType: string;
  fields: Record<string, string | number | boolean | undefined>;
}

export interface Listener {
  admitted(request: RequestSummary): void;
  segmentEnded(): void;
}

/** The server answered with a problem document. */
export class Refusal extends Failure {
  constructor(
    readonly code: string,
    detail: string,
  ) {
    const hint = code === 'unauthorized' ? ' Check FANFOLD_KEY or --key.' : '';
    super(`${detail}${hint} (${code})`);
  }
}

export class Client {
  constructor(private readonly server: Server) {}

  /** Sends a file and follows its request to the end. Aborting hangs up. */
  async submit(upload: Upload, listener: Listener, signal: AbortSignal): Promise<RequestView> {
    const { url, key } = this.server;
    const reply = await request(`${url}/v1/requests`, {
      method: 'POST',
      query: Object.fromEntries(Object.entries(upload.fields).filter(([, v]) => v !== undefined)),
      headers: {
        authorization: `Bearer ${key}`,
        accept: 'text/event-stream',
        'content-type': upload.contentType,
      },
      body: upload.bytes,
      bodyTimeout: SILENCE_MS,
      signal,
    }).catch(({ message, code }: NodeJS.ErrnoException) => {
      throw new Failure(
        `No answer from ${url} (${message || code}). Start "fanfold up", or check --url.`,
      );
    });
    try {
      await assertEventStream(reply, url);
      return await follow(reply.body, listener);
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(`The answer from ${url} broke off: ${(error as Error).message}.`);
    }
  }

  /** The result of a request that has just ended, as a file. */
  async file(id: string): Promise<Buffer> {
    const { url, key } = this.server;
    try {
      const reply = await request(`${url}/v1/requests/${id}/file`, {
        headers: { authorization: `Bearer ${key}` },
      });
      if (reply.statusCode !== 200) throw refusalOf(await reply.body.json());
      return Buffer.from(await reply.body.arrayBuffer());
    } catch (error) {
      throw new Failure(
        `The result of request ${id} could not be fetched: ${(error as Error).message}`,
      );
    }
  }

  /** Returns whether the server confirmed. Hanging up cancels too, unless a proxy hides it. */
  async cancel(id: string): Promise<boolean> {
    const reply = await request(`${this.server.url}/v1/requests/${id}/cancel`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.server.key}` },
      signal: AbortSignal.timeout(CANCEL_MS),
    }).catch(() => undefined);
    await reply?.body.dump().catch(() => undefined);
    return reply?.statusCode === 200;
  }
}

async function assertEventStream(reply: Dispatcher.ResponseData, url: string): Promise<void> {
  const type = String(reply.headers['content-type']);
  if (type.startsWith('text/event-stream')) return;
  if (type.startsWith('application/problem+json')) throw refusalOf(await reply.body.json());
  await reply.body.dump();
  throw new Failure(`${url} answered with status ${reply.statusCode}, and not as Fanfold does.`);
}

async function follow(body: AsyncIterable<Buffer>, listener: Listener): Promise<RequestView> {
  let result: RequestView | undefined;
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    if (event === 'request') listener.admitted(JSON.parse(data) as RequestSummary);
    if (event === 'segment') listener.segmentEnded();
    if (event === 'result') result = JSON.parse(data) as RequestView;
    if (event === 'error') throw refusalOf(JSON.parse(data));
  };
  const parser = createParser({ onEvent });
  const decoder = new TextDecoder();
  for await (const chunk of body) parser.feed(decoder.decode(chunk, { stream: true }));
  if (result === undefined) throw new Error('it ended before the result');
  return result;
}

function refusalOf(problem: unknown): Refusal {
  const { code, detail, requestId } = problem as Record<string, string | undefined>;
  return new Refusal(
    String(code),
    `${detail}${requestId ? ` Its requestId is ${requestId}.` : ''}`,
  );
}
