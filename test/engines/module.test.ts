import { describe, expect, it } from '@jest/globals';
import { BroadcastChannel } from 'node:worker_threads';
import { open } from './support.js';

const PATH = 'test/engines/fixtures/scripted.js';

describe.each(['', 'true'])('the module engine with THREADS=%s', (THREADS) => {
  it('calls the function with a signal, on the thread that was asked for', async () => {
    const { run } = await open('module', { PATH, THREADS });
    const result = await run('', { params: { describe: true } });
    expect(result).toMatch(
      THREADS ? /^thread [1-9]\d*, aborted false/ : /^thread 0, aborted false/,
    );
  });

  it('lets an error choose its kind, and hides the message of one that does not', async () => {
    const { run } = await open('module', { PATH, THREADS });
    const lasting = { kind: 'lasting', code: 'bad_range', message: 'No.' };
    const overloaded = { kind: 'unavailable', message: 'Busy.', retryAfterMs: 1500 };
    const cases = [
      [{ error: lasting }, lasting],
      [{ error: overloaded }, { ...overloaded, code: 'engine_unavailable' }],
      [{ error: { message: 'key 123' } }, { kind: 'passing', message: 'The module threw Error.' }],
      [{ error: null }, { kind: 'passing' }],
      [{ result: 'bare' }, { kind: 'lasting', code: 'invalid_reply' }],
      [{ result: null }, { kind: 'lasting', code: 'invalid_reply' }],
    ];
    for (const [params, error] of cases) {
      await expect(run('', { params })).rejects.toMatchObject(error);
    }
  });

  it('does not wait for a function that ignores an abort', async () => {
    const { run } = await open('module', { PATH, THREADS });
    const abort = new AbortController();
    const hung = run('', { params: { hang: true } }, abort.signal);
    abort.abort();
    await expect(hung).rejects.toMatchObject({ kind: 'passing' });
  });

  it.each(['missing.js', 'no-default.js'])('refuses to start with %s', async (file) => {
    const opening = open('module', { PATH: `test/engines/fixtures/${file}`, THREADS });
    await expect(opening).rejects.toThrow(new RegExp(`^ENGINE_IT_PATH: .*${file} cannot be used`));
  });
});

describe("the module engine's threads", () => {
  const settings = { PATH, THREADS: 'true', CONCURRENCY: '1' };

  it('are ended by an abort in the middle of a computation', async () => {
    const { run } = await open('module', settings);
    const abort = new AbortController();
    const channel = new BroadcastChannel('spin');
    channel.onmessage = () => abort.abort();
    const spinning = run('', { params: { spin: channel.name } }, abort.signal);
    await expect(spinning.finally(() => channel.close())).rejects.toMatchObject({
      kind: 'passing',
    });
    expect(await run('next')).toBe('next');
  });

  it('are replaced when one exits', async () => {
    const { run } = await open('module', settings);
    await expect(run('', { params: { exit: true } })).rejects.toMatchObject({ kind: 'passing' });
    expect(await run('next')).toBe('next');
  });
});
