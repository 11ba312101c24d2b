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

export type Reply = Awaited<ReturnType<typeof exchange>>;

/** Posts `json`, or gets without it. Resolves to any reply, with the times of its start and end. */
export async function exchange(url: string, json?: object, headers: Record<string, string> = {}) {
  const sentAt = performance.now();
  const { statusCode: status, body: stream } = await request(url, {
    dispatcher,
    method: json === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: json && JSON.stringify(json),
  });
  const body = JSON.parse(await stream.text());
  const answeredAt = performance.now();
  const whole = status === 200 && !body.partial;
  return { status, body, whole, sentAt, answeredAt, ms: answeredAt - sentAt };
}
