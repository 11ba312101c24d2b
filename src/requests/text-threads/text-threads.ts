import { Injectable } from '@nestjs/common';
import { Piscina } from 'piscina';
import { DocumentError } from '../../text/document.js';
import { MAX_DEADLINE_MS } from '../submission.js';
import perform, { type Reply, type Task, type Tasks } from './text-tasks.js';

/** Up to this many characters or bytes, a task holds up the process for some tens of milliseconds. */
const INLINE_SIZE: Record<keyof Tasks, number> = {
  assemble: 128_000,
  decode: 128_000,
  detectLanguage: 32_000,
  split: 32_000,
};

/** Parsing a large document takes long enough to make other callers miss their deadlines. */
@Injectable()
export class TextThreads {
  private readonly pool = new Piscina<Task, Reply>({
    filename: new URL('./text-tasks.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 2,
    // A thread that split a document is still warm when that is put together again.
    idleTimeout: MAX_DEADLINE_MS,
  });

  async run<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    const task = { name, args };
    const reply = sizeOf(args) > INLINE_SIZE[name] ? await this.pool.run(task) : perform(task);
    if ('code' in reply) throw new DocumentError(reply.code, reply.message);
    return reply.value as ReturnType<Tasks[Name]>;
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, part) => sum + sizeOf(part), 0);
}
