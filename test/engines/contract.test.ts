import { describe, expect, it } from '@jest/globals';
import { getEventListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import { callOf, mockServer, open } from './support.js';

const MODULE = 'test/engines/fixtures/scripted.js';
const LOCAL = [
  ['apertium', {}],
  ['pseudo', {}],
  ['module', { PATH: MODULE }],
  ['module', { PATH: MODULE, THREADS: 'true' }],
] as const;
const REMOTE = ['http', 'openai', 'libretranslate'];

/** Opens a remote engine on a server that echoes, or else answers a translation with `fault`. */
async function openRemote(type: string, fault?: (reply: ServerResponse) => unknown) {
  const server = await mockServer(({ request, body }, reply) => {
    if (request.url === '/languages') return [{ code: 'en', targets: ['es'] }];
    if (fault) return void fault(reply);
    const message = { content: body.messages?.at(-1).content };
    return {
      text: body.text,
      segments: body.segments,
      translatedText: body.q,
      choices: [{ message }],
    };
  });
  const settings = { URL: server.url, MODEL: 'm', API_KEY: 'secret-key' };
  return { server, settings, ...(await open(type, settings)) };
}

describe.each([
  ...LOCAL.map(([type, settings]) => [type, settings, () => open(type, settings)] as const),
  ...REMOTE.map((type) => [type, {}, () => openRemote(type)] as const),
])('every engine: %s %j', (_type, _settings, start) => {
  it('answers each of many simultaneous calls with its own result', async () => {
    const { run } = await start();
    const numbers = ['101', '202', '303', '404'];
    const results = await Promise.all(numbers.map((number) => run(`Room ${number}`)));
    expect(results.map((result) => result.replace(/\D/g, ''))).toEqual(numbers);
  });

  it('returns marks, symbols and white space', async () => {
    const { run } = await start();
    const result = await run('  One <x1/> "two" <x2>three</x2> 👩🏽‍🍳\\\0$\tfour\n');
    expect(result).toMatch(/^⟦? {2}\S+ <x1\/> "\S+" <x2>\S+<\/x2> 👩🏽‍🍳\\\0\$\t\S+\n⟧?$/);
  });

  it('rejects a call that is aborted, and takes the next', async () => {
    const { run } = await start();
    await expect(run('Room 1', {}, AbortSignal.abort())).rejects.toMatchObject({ kind: 'passing' });
    expect(await run('Room 2')).toContain('2');
  });

  it("leaves no listener on a call's signal", async () => {
    const { run } = await start();
    const { signal } = new AbortController();
    await run('Room 1', {}, signal);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

it.each([
  ['module', { PATH: 'test/engines/fixtures/batching.js' }],
  ['module', { PATH: 'test/engines/fixtures/batching.js', THREADS: 'true' }],
  ...REMOTE.map((type) => [type, undefined]),
])('%s %j answers a batch by index', async (type, settings) => {
  const { engine } = await (settings ? open(type, { ...settings, BATCH: '5' }) : openRemote(type));
  const segments = [' One <x1/>\n', ' ', '"7": "&lt;"'].map((text, at) => ({
    index: at + 7,
    text,
  }));
  const reply = await engine.runBatch({ ...callOf(''), segments }, new AbortController().signal);
  expect(new Set(reply.segments)).toEqual(new Set(segments));
});

it.each([
  ['module', { PATH: MODULE, BATCH: '2' }, /its batch export is not a function/],
  ['pseudo', { BATCH: '2' }, /ENGINE_IT_BATCH cannot be used/],
  ['pseudo', { NEIGHBOURS: '2' }, /ENGINE_IT_NEIGHBOURS cannot be used/],
])('%s does not start with %j', async (type, settings, message) => {
  await expect(open(type, settings)).rejects.toThrow(message);
});

describe.each(REMOTE)('every remote engine: %s', (type) => {
  it('opens while its server is down, and is then unavailable', async () => {
    const { server, settings } = await openRemote(type);
    await server.stop();
    const { run } = await open(type, settings);
    await expect(run('Hello')).rejects.toMatchObject({
      kind: 'unavailable',
      message: 'The engine cannot be reached (ECONNREFUSED).',
    });
  });

  it('is unavailable for as long as an overloaded server asks', async () => {
    const { run } = await openRemote(type, (r) => r.writeHead(429, { 'retry-after': '2' }).end());
    await expect(run('Hello')).rejects.toMatchObject({ kind: 'unavailable', retryAfterMs: 2000 });
  });

  it('goes through HTTP_PROXY, unless NO_PROXY names the host', async () => {
    const { server, settings } = await openRemote(type);
    const proxy = await mockServer((_, reply) => reply.writeHead(503).end());
    const proxied = await open(type, settings, { HTTP_PROXY: proxy.url });
    await expect(proxied.run('Hello')).rejects.toMatchObject({ status: 503 });
    expect(proxy.received[0].request.url.startsWith(server.url)).toBe(true);
    const direct = await open(type, settings, { HTTP_PROXY: proxy.url, NO_PROXY: '127.0.0.1' });
    expect(await direct.run('Hello')).toBe('Hello');
  });

  it("does not repeat a server's error to the caller", async () => {
    const { run } = await openRemote(type, (r) => r.writeHead(401).end('{"error":"secret-key"}'));
    await expect(run('Hello')).rejects.toMatchObject({
      kind: 'lasting',
      message: expect.not.stringContaining('secret'),
    });
  });

  it('fails for good on a reply of another shape', async () => {
    const { run } = await openRemote(type, (reply) => reply.end('{"ok":true}'));
    await expect(run('Hello')).rejects.toMatchObject({ kind: 'lasting', code: 'invalid_reply' });
  });

  it('stops waiting for a silent server when aborted', async () => {
    const abort = new AbortController();
    const { run } = await openRemote(type, () => abort.abort());
    await expect(run('Hello', {}, abort.signal)).rejects.toMatchObject({ kind: 'passing' });
  });
});
