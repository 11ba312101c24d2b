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

/** Posts `json`. Resolves to any reply, with the times of its start and end. */
export async function exchange(url: string, json: object, headers: Record<string, string> = {}) {
  const sentAt = performance.now();
  const reply = await request(url, {
    dispatcher,
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(json),
  });
  const [status, text] = [reply.statusCode, await reply.body.text()];
  const body = String(reply.headers['content-type']).includes('json') ? JSON.parse(text) : text;
  const answeredAt = performance.now();
  const whole = status === 200 && !body.partial;
  return { status, body, whole, sentAt, answeredAt, ms: answeredAt - sentAt };
}
