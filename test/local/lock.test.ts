import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tryLockFolder, withLock } from '../../src/cli/local/lock.js';
import { isAlive } from '../../src/cli/local/processes.js';
import { newFolder, removeFoldersAfterAll, script } from './support.js';

removeFoldersAfterAll();

test('lets one process at a time hold the lock', async () => {
  const cwd = newFolder();
  writeFileSync(join(cwd, 'count'), '0');
  const source = `const { withLock } = await load('lock');
    const fs = await import('node:fs/promises');
    for (let i = 0; i < 20; i++) await withLock('lock', undefined, async () => {
      const count = Number(await fs.readFile('count', 'utf8'));
      await new Promise((done) => setTimeout(done, 5));
      await fs.writeFile('count', String(count + 1));
    });`;
  await Promise.all([1, 2, 3, 4].map(() => script(source, { cwd }).ended));
  expect(readFileSync(join(cwd, 'count'), 'utf8')).toBe('80');
});

test('waits for a live holder, and takes over from a killed one', async () => {
  const cwd = newFolder();
  const holder = script(
    `const { withLock } = await load('lock');
    await withLock('.', undefined, () => new Promise(() => setInterval(console.log, 50, 'held')));`,
    { cwd },
  );
  await holder.prints(/held/);
  await expect(withLock(cwd, AbortSignal.timeout(200), () => 'mine')).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  holder.child.kill('SIGKILL');
  expect(await withLock(cwd, undefined, () => 'mine')).toBe('mine');
});

test('does not mistake a new process for a dead one with the same id', () => {
  expect(isAlive(`${process.pid}-beforeTheReboot`)).toBe(false);
});

test('gives the exclusive lock only when every shared holder has left', () => {
  const folder = newFolder();
  const [first, second] = [1, 2].map(() => tryLockFolder(folder, { shared: true }));
  first();
  expect(tryLockFolder(folder)).toBeUndefined();
  second();
  expect(tryLockFolder(folder)).toBeDefined();
});
