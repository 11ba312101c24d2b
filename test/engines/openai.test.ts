import { describe, expect, it } from '@jest/globals';
import { mockServer, open } from './support.js';

async function openOn(choice: object, settings = {}, path = '/v1') {
  const server = await mockServer(() => ({ choices: [choice] }));
  const engine = await open('openai', { URL: server.url + path, MODEL: 'small', ...settings });
  return { ...server, ...engine };
}

const finished = (content: unknown) => ({ finish_reason: 'stop', message: { content } });

describe('the openai engine', () => {
  it.each(['/v1', '/v1/', '/v1/chat/completions'])('posts a chat below %s', async (path) => {
    const settings = { API_KEY: 'k', PROMPT: '{source} > {target}', OPTIONS: '{"temperature":0}' };
    const { run, received } = await openOn(finished('Olá\n'), settings, path);
    expect(await run(' Hello', { targetLang: 'pt-BR', params: { model: 'large' } })).toBe(' Olá');
    const [{ request, body }] = received;
    expect(request.url).toBe('/v1/chat/completions');
    expect(request.headers.authorization).toBe('Bearer k');
    expect(body).toEqual({
      model: 'small',
      temperature: 0,
      stream: false,
      messages: [
        { role: 'system', content: 'English > Brazilian Portuguese' },
        { role: 'user', content: 'Hello' },
      ],
    });
  });

  it("drops the model's reasoning, unless the source has the same form", async () => {
    const { run } = await openOn(finished('<think>\nHm.</think>\nHola'));
    expect(await run('Hello')).toBe('Hola');
    expect(await run('<think>\nHm.</think>\nHello')).toBe('<think>\nHm.</think>\nHola');
  });

  it.each([
    ['cut off', { ...finished('Ho'), finish_reason: 'length' }, 'lasting'],
    ['filtered', { ...finished('Ho'), finish_reason: 'content_filter' }, 'lasting'],
    ['refused', { finish_reason: 'stop', message: { content: null, refusal: 'No' } }, 'lasting'],
    ['not text', finished([{}]), 'lasting'],
    ['broken off', { ...finished('Ho'), finish_reason: 'abort' }, 'passing'],
    ['blank', finished(' \n'), 'passing'],
    ['null', finished(null), 'passing'],
    ['only reasoning', finished('<think>Hm'), 'passing'],
  ])('takes no answer that is %s', async (_, choice, kind) => {
    const { run } = await openOn(choice);
    await expect(run('Hello')).rejects.toMatchObject({ kind });
  });
});
