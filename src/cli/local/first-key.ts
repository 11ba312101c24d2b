import { join } from 'node:path';
import { AccountsService } from '../../accounts/accounts.service.js';
import { KeysService } from '../../accounts/keys.service.js';
import type { Service } from '../../app/serve.js';
import type { DomainError } from '../../platform/errors.js';
import { keyFile } from './data-dir.js';
import { withLock } from './lock.js';
import { readPrivateFile, writePrivateFile } from './private-files.js';

/** The key kept in DATA_DIR, or a new one with a new account if the database does not know it. */
export function provideFirstKey(
  dataDir: string,
  { app }: Service,
  signal: AbortSignal,
): Promise<string> {
  const keys = app.get(KeysService);
  return withLock(join(dataDir, 'key-lock'), signal, async () => {
    const kept = readPrivateFile(keyFile(dataDir));
    if (kept !== undefined && (await isKnown(kept, keys))) return kept;

    const { id } = await app.get(AccountsService).create({ name: 'First account' });
    const { key } = await keys.issue(id);
    writePrivateFile(keyFile(dataDir), `${key}\n`);
    return key;
  });
}

/** The key of a suspended account counts as known, so that a restart does not replace it. */
function isKnown(key: string, keys: KeysService): Promise<boolean> {
  return keys.identify(key).then(Boolean, ({ code }: DomainError) => code !== 'unauthorized');
}
