import assert from 'node:assert/strict';
import { Agent, request } from 'undici';

const dispatcher = new Agent({ headersTimeout: 330_000, connectTimeout: 60_000 });

/** Posts `json`, or gets without it. Resolves to the reply's bytes, and fails on a refusal. */
export async function send(
  url: string,
  json?: string | Buffer,
  headers: Record<string, string> = {},
) {
  const { statusCode, body } = await request(url, {
    dispatcher,
    method: json === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: json,
  });
  const bytes = Buffer.from(await body.arrayBuffer());
  if (statusCode >= 300) assert.fail(`${url} answered ${statusCode}: ${bytes}`);
  return bytes;
}
