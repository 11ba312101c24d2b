import { Piscina } from 'piscina';
import { KeyedMutex } from '../../platform/keyed-mutex.js';
import { assemble } from '../assemble.js';
import { DocumentError } from '../document.js';
import perform, { type Reply, type Task, type Tasks } from './text-tasks.js';

import type { assembleFile } from '../zipped.js';

/** Up to this many characters or bytes, a task holds up the process for some tens of milliseconds. */
const INLINE_READING = 32_000;
const INLINE_ASSEMBLY = 128_000;
/** A small zip can hold a large document, and one call can have many small sheets. */
const NEVER_INLINE: (keyof Tasks)[] = ['proseOfFile', 'splitFile', 'readEntries'];
/** Reading gives way to the calls in progress. Only Linux sets this for one thread alone. */
const READING_NICE = process.platform === 'linux' ? 10 : 0;

/** Work on a large document takes long enough to make other callers miss their deadlines. */
export class TextThreads {
  private readonly reading = poolOf<Task, Reply>('./text-tasks.js', READING_NICE);
  /** An answer that is due must not wait behind documents that are not even admitted. */
  private readonly assembling = poolOf<unknown[], string | string[]>('./assemble-task.js');
  private readonly zipping = poolOf<unknown[], Uint8Array>('./assemble-file-task.js');
  private readonly mutex = new KeyedMutex();

  /** An account gets one thread at a time, which leaves one for the others. */
  async run<Name extends keyof Tasks>(
    accountId: string,
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    const reply =
      sizeOf(args) > INLINE_READING || NEVER_INLINE.includes(name)
        ? await this.mutex.run(accountId, () => this.reading.run({ name, args }))
        : perform({ name, args });
    if ('code' in reply) throw new DocumentError(reply.code, reply.message);
    return reply.value as ReturnType<Tasks[Name]>;
  }

  async assemble(...args: Parameters<typeof assemble>): Promise<string | string[]> {
    return sizeOf(args) > INLINE_ASSEMBLY ? this.assembling.run(args) : assemble(...args);
  }

  assembleFile(...args: Parameters<typeof assembleFile>): Promise<Uint8Array> {
    return this.zipping.run(args);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.reading, this.assembling, this.zipping].map((pool) => pool.destroy()));
  }
}

function poolOf<In, Out>(file: string, niceIncrement: number = 0): Piscina<In, Out> {
  const filename = new URL(file, import.meta.url).href;
  return new Piscina({
    filename,
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 300_000,
    niceIncrement,
  });
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + sizeOf(part), 0);
}
