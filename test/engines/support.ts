import { afterEach } from '@jest/globals';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { EngineCall, OpenEngine } from '../../src/engines/engine.js';

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Opens one engine for the length of a test. `settings` are the suffixes of its variables. */
export async function open(type: string, settings: Record<string, string> = {}, others = {}) {
  const variables = Object.entries({ TYPE: type, ...settings }).map(([suffix, value]) => [
    `ENGINE_IT_${suffix}`,
    value,
  ]);
  // A thread cannot load TypeScript, so engines with threads come from the build.
  const root = settings.THREADS ? '../../dist/src' : '../../src';
  const { Env } = await import(`${root}/platform/settings/env.js`);
  const { openEngines } = await import(`${root}/engines/open-engines.js`);
  const [opened]: OpenEngine[] = await openEngines(
    new Env({ ENGINES: 'it', ...Object.fromEntries(variables), ...others }),
  );
  cleanups.push(() => opened.engine.close());
  const run = (text: string, fields: Partial<EngineCall> = {}, signal = neverAborted()) =>
    opened.engine.run(callOf(text, fields), signal).then((result) => result.text);
  return { ...opened, run };
}

function neverAborted() {
  return new AbortController().signal;
}

export function callOf(text: string, fields: Partial<EngineCall> = {}): EngineCall {
  return {
    text,
    format: 'text',
    sourceLang: 'en',
    targetLang: 'es',
    params: {},
    requestId: '0199c5a2-0000-7000-8000-000000000000',
    index: 0,
    attempt: 1,
    ...fields,
  };
}

type Received = { request: IncomingMessage; body: ReturnType<typeof JSON.parse> };

/** A server on loopback for the length of a test. What `answer` returns is sent as JSON. */
export async function mockServer(answer: (received: Received, reply: ServerResponse) => unknown) {
  const received: Received[] = [];
  const server = createServer(async (request, reply) => {
    const entry = { request, body: JSON.parse((await text(request)) || 'null') };
    received.push(entry);
    const value = await answer(entry, reply);
    if (value !== undefined && value !== reply) reply.end(JSON.stringify(value));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  cleanups.push(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received, stop };
}
