import { ConnectionError } from './errors.js';

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>>;

/** One try at a call. It ends when the caller aborts, or when the server is silent for too long. */
export class Connection {
  readonly signal: AbortSignal;
  readonly #url: string;
  readonly #callerSignal: AbortSignal | undefined;
  readonly #controller = new AbortController();
  readonly #close = (): void => {
    this.#callerSignal?.removeEventListener('abort', this.#close);
    this.#controller.abort();
  };

  constructor(url: string, callerSignal?: AbortSignal) {
    callerSignal?.throwIfAborted();
    this.signal = this.#controller.signal;
    this.#url = url;
    this.#callerSignal = callerSignal;
    callerSignal?.addEventListener('abort', this.#close);
  }

  /** Waits for one step of a `fetch` that has this connection's signal. */
  async within<T>(ms: number, step: Promise<T>): Promise<T> {
    const timer = setTimeout(this.#close, ms);
    try {
      return await step;
    } catch (error) {
      const why = this.signal.aborted ? `silent for ${Math.round(ms / 1000)} s` : causeOf(error);
      this.#close();
      this.#callerSignal?.throwIfAborted();
      throw new ConnectionError(`No answer from ${this.#url} (${why}).`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Leaving the loop hangs up. The time that the reader takes is not counted as silence. */
  async *read({ body }: Response, silenceMs: number): Chunks {
    const reader = body?.getReader();
    try {
      while (reader) {
        const chunk = await this.within(silenceMs, reader.read());
        if (chunk.done) return;
        yield chunk.value as Uint8Array<ArrayBuffer>;
      }
    } finally {
      this.#close();
    }
  }
}

/** Node's `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function causeOf(error: unknown): string {
  const { message, code } = ((error as Error).cause ?? error) as Error & { code?: string };
  return message || String(code);
}
