import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';

const RETRY_MS = 50;

export type Unlock = () => void;

/** Undefined if the lock is taken. The kernel frees it when its holder ends, even by `kill -9`. */
export function tryLockFolder(folder: string, { shared = false } = {}): Unlock | undefined {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = openSync(join(folder, '.lock'), 'a+', 0o600);
  if (tryLock(file, { shared })) return () => closeSync(file);
  closeSync(file);
  return undefined;
}

/** Runs `work` while no other process does so for this folder. It polls, so that it can abort. */
export async function withLock<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => T | Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const unlock = tryLockFolder(folder);
  if (unlock === undefined) return sleep(RETRY_MS).then(() => withLock(folder, signal, work));
  try {
    return await work();
  } finally {
    unlock();
  }
}
