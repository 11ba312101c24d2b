import { join } from 'node:path';
import { request } from 'undici';
import type { EngineDescription } from '../../engines/engine.js';
import { SetupError } from '../../platform/settings/env.js';
import { keyFile } from './data-dir.js';
import { withLock } from './lock.js';
import { readPrivateFile, writePrivateFile } from './private-files.js';

export interface FirstKey {
  key: string;
  /** The published engines. None if the key's account is suspended. */
  engines: EngineDescription[];
}

/** The key kept in DATA_DIR, or a new one with a new account if the database does not know it. */
export function provideFirstKey(
  dataDir: string,
  api: { url: string; adminToken: string },
  signal: AbortSignal,
): Promise<FirstKey> {
  const file = keyFile(dataDir);
  const call = (path: string, token: string, body?: object): ReturnType<typeof request> =>
    request(`${api.url}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      reset: true,
      signal,
    });

  async function create<T>(path: string, fields: object): Promise<T> {
    const { statusCode, body } = await call(path, api.adminToken, fields);
    if (statusCode === 201) return (await body.json()) as T;
    throw new SetupError(`The first key could not be made: ${await body.text()}`);
  }

  async function tryKey(key: string): Promise<FirstKey | undefined> {
    const { statusCode, body } = await call('engines', key);
    const { data = [] } = (await body.json()) as { data?: EngineDescription[] };
    return statusCode === 401 ? undefined : { key, engines: data };
  }

  return withLock(join(dataDir, 'key-lock'), signal, async () => {
    const kept = readPrivateFile(file);
    const known = kept === undefined ? undefined : await tryKey(kept);
    if (known !== undefined) return known;

    const { id } = await create<{ id: string }>('admin/accounts', { name: 'First account' });
    const { key } = await create<{ key: string }>(`admin/accounts/${id}/keys`, {});
    writePrivateFile(file, `${key}\n`);
    const made = await tryKey(key);
    if (made === undefined) throw new Error('The API refused the key that it had just issued');
    return made;
  });
}
