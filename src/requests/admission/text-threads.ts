import { Injectable } from '@nestjs/common';
import { Piscina } from 'piscina';
import { DocumentError } from '../../text/document.js';
import perform, { type Reply, type Task, type Tasks } from './text-tasks.js';

/** Up to this many characters or bytes, the work is a few milliseconds and a thread saves nothing. */
const INLINE_SIZE = 32_000;

/** Parsing a large document takes long enough to make other callers miss their deadlines. */
@Injectable()
export class TextThreads {
  private readonly pool = new Piscina<Task, Reply>({
    filename: new URL('./text-tasks.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 60_000,
  });

  async run<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    const size = [args[0]].flat().reduce((sum, part) => sum + part.length, 0);
    const reply =
      size > INLINE_SIZE ? await this.pool.run({ name, args }) : perform({ name, args });
    if ('code' in reply) throw new DocumentError(reply.code, reply.message);
    return reply.value as ReturnType<Tasks[Name]>;
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}
