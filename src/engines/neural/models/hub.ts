import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { EnvHttpProxyAgent, fetch as undiciFetch, type RequestInit } from 'undici';
import type { Env } from '../../../platform/settings/env.js';
import { MODEL_FILES } from './config.js';

const TIMEOUTS = { connectTimeout: 10_000, headersTimeout: 20_000, bodyTimeout: 60_000 };

export interface HubFile {
  path: string;
  url: string;
  size: number;
  /** Its SHA-256, which the hub gives for large files. */
  digest: string | undefined;
}

/**
 * Hugging Face, or the mirror in `HF_ENDPOINT`. It asks as the hub's Python client does, which is what
 * mirrors are made for: `@huggingface/hub` fails on some, and checks no checksum.
 */
export class Hub {
  private readonly url: string;
  private readonly accessToken: string | undefined;
  private readonly dispatcher = new EnvHttpProxyAgent(TIMEOUTS);

  constructor(
    env: Env,
    private readonly signal?: AbortSignal,
  ) {
    this.url = (env.string('HF_ENDPOINT') ?? 'https://huggingface.co').replace(/\/+$/, '');
    this.accessToken = env.string('HF_TOKEN');
  }

  async filesOf(repo: string): Promise<HubFile[]> {
    if (/^[^/]*\/\/[^/]*@/.test(this.url))
      throw new Error('HF_ENDPOINT must not hold a user or a password. Put a token in HF_TOKEN');
    const files: HubFile[] = [];
    for (const path of MODEL_FILES) {
      const url = `${this.url}/${repo}/resolve/main/${path}`;
      // A large file's size and checksum come with the redirect to it.
      const first = await this.fetch(url, { method: 'HEAD', redirect: 'manual' });
      const linked = first.headers.get('X-Linked-Size');
      const isRedirect = first.status >= 300 && first.status < 400;
      const { status, headers } =
        isRedirect && !linked ? await this.fetch(url, { method: 'HEAD' }) : first;
      if (headers.get('X-Error-Code') === 'EntryNotFound') throw new Error(`it has no ${path}`);
      if (status >= 400) throw this.refusal(status, path);
      const size = Number(linked ?? headers.get('Content-Length'));
      if (!(size > 0)) throw new Error(`${this.host} gave no size for ${path}`);
      const [digest] = /[0-9a-f]{64}/.exec(first.headers.get('X-Linked-ETag') ?? '') ?? [];
      files.push({ path, url, size, digest });
    }
    return files;
  }

  async download(
    { path, url, size, digest }: HubFile,
    folder: string,
    onBytes: (count: number) => void,
  ): Promise<void> {
    const { ok, status, body } = await this.fetch(url, {});
    if (!ok || !body) throw this.refusal(status, path);

    const hash = createHash('sha256');
    let received = 0;
    async function* chunks(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      try {
        for await (const chunk of stream) {
          if ((received += chunk.length) > size) return;
          hash.update(chunk);
          onBytes(chunk.length);
          yield chunk;
        }
      } catch (cause) {
        throw new Error(`the download of ${path} broke off at ${received} of ${size} bytes`, {
          cause,
        });
      }
    }
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), chunks(body), { flush: true });
    if (received !== size || (digest && digest !== hash.digest('hex'))) {
      throw new Error(
        `${path} arrived corrupt: its size or checksum is not the one that the hub gave`,
      );
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async fetch(url: string, init: RequestInit): ReturnType<typeof undiciFetch> {
    const token = this.accessToken && { Authorization: `Bearer ${this.accessToken}` };
    const headers = { 'Accept-Encoding': 'identity', ...token };
    try {
      return await undiciFetch(url, {
        ...init,
        headers,
        dispatcher: this.dispatcher,
        signal: this.signal,
      });
    } catch (error) {
      const { message, code } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
      throw new Error(`${this.host} cannot be reached (${code ?? message})`, { cause: error });
    }
  }

  private get host(): string {
    return URL.canParse(this.url) ? new URL(this.url).host : 'HF_ENDPOINT';
  }

  private refusal(status: number, path: string): Error {
    const hint = ` for ${path}, as it does for a wrong name or a private model`;
    return new Error(
      `${this.host} answered ${status}${status === 401 || status === 404 ? hint : ''}`,
    );
  }
}
