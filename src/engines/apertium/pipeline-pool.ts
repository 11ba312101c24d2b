import type { LimitFunction } from 'p-limit';
import { aborted } from '../failures.js';
import { Pipeline } from './pipeline.js';

/** A pipeline holds its dictionaries in memory, so those of a pair that is not in use are ended. */
const IDLE_MS = 300_000;
/** Calls go through a pipeline in groups, which keeps all its stages busy. */
export const MAX_GROUP = 16;
/** A group that gets no answer for this long is broken up, since one of its calls may hang. */
const STALL_MS = 2000;

interface Call {
  input: string;
  signal: AbortSignal;
  resolve(output: string): void;
  reject(error: unknown): void;
}

/** The pipelines of one mode: one for each group under way, started when none is idle. */
export class PipelinePool {
  private readonly all = new Set<Pipeline>();
  private readonly idle: { pipeline: Pipeline; timer: NodeJS.Timeout }[] = [];
  private readonly waiting: Call[] = [];
  private closed = false;

  constructor(
    private readonly modeFile: string,
    private readonly limit: LimitFunction,
  ) {}

  translate(input: string, signal: AbortSignal): Promise<string> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ input, signal, resolve, reject });
      this.runInTurn(() => this.nextGroup());
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const pipeline of this.all) pipeline.kill(aborted());
    await Promise.all([...this.all].map(({ exited }) => exited));
  }

  private runInTurn(take: () => Call[]): void {
    void this.limit(() => {
      const calls = take();
      return this.run(calls).catch((error: unknown) => calls.forEach((call) => call.reject(error)));
    });
  }

  /** A new pipeline gets a single call, since its start would pass for a stall. */
  private nextGroup(): Call[] {
    const size = this.idle.length === 0 ? 1 : Math.ceil(this.waiting.length / this.idle.length);
    return this.waiting.splice(0, Math.min(size, MAX_GROUP));
  }

  /** A call fails only when it ran alone, so that none pays for the fault of another. */
  private async run(calls: Call[]): Promise<void> {
    const group: Call[] = [];
    for (const call of calls) {
      if (this.closed || call.signal.aborted) call.reject(aborted());
      else group.push(call);
    }
    if (group.length === 0) return;
    const pipeline = this.takeIdle() ?? this.start();
    const alone = group.length === 1;
    const stall = alone ? undefined : setTimeout(() => pipeline.kill(), STALL_MS);
    await Promise.all(
      group.map(async (call) => {
        try {
          call.resolve(await pipeline.translate(call.input, call.signal));
          stall?.refresh();
        } catch (error) {
          if (alone) call.reject(error);
          else this.runInTurn(() => [call]);
        }
      }),
    );
    clearTimeout(stall);
    if (!pipeline.alive) return;
    this.idle.push({ pipeline, timer: setTimeout(() => pipeline.kill(), IDLE_MS).unref() });
  }

  /** Takes the one used last, so that those beyond the need stay idle and end. */
  private takeIdle(): Pipeline | undefined {
    for (let entry = this.idle.pop(); entry; entry = this.idle.pop()) {
      clearTimeout(entry.timer);
      if (entry.pipeline.alive) return entry.pipeline;
    }
    return undefined;
  }

  private start(): Pipeline {
    const pipeline = new Pipeline(this.modeFile);
    this.all.add(pipeline);
    void pipeline.exited.then(() => this.all.delete(pipeline));
    return pipeline;
  }
}
