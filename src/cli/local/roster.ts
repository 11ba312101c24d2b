import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, nameOf } from './processes.js';

let entries = 0;

/** A folder with one empty file for each process that takes part. The dead do not count. */
export class Roster {
  private readonly entry = `${nameOf(process.pid)}.${entries++}`;

  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  enter(): void {
    writeFileSync(join(this.folder, this.entry), '');
  }

  leave(): void {
    rmSync(join(this.folder, this.entry), { force: true });
  }

  hasOthers(): boolean {
    return readdirSync(this.folder).some((entry) => {
      const name = /^(\d+-\w+)\.\d+$/.exec(entry)?.[1];
      if (name === undefined || entry === this.entry) return false;
      if (isAlive(name)) return true;
      rmSync(join(this.folder, entry), { force: true });
      return false;
    });
  }
}

/**
 * Runs `work` while no other process does so for this folder. Each enters before it looks, so of
 * two rivals at least one sees the other; and a holder that was killed blocks nobody.
 */
export async function withLock<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => T | Promise<T>,
): Promise<T> {
  const roster = new Roster(folder);
  for (;;) {
    signal?.throwIfAborted();
    roster.enter();
    try {
      if (!roster.hasOthers()) return await work();
    } finally {
      roster.leave();
    }
    await sleep(20 + Math.random() * 80);
  }
}
