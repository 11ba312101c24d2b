import { aborted } from '../failures.js';
import { Pipeline } from './pipeline.js';

/** A pipeline holds its dictionaries in memory, so those of a pair that is not in use are ended. */
const IDLE_MS = 300_000;

/** The pipelines of one mode: one for each call under way, started when none is idle. */
export class PipelinePool {
  private readonly all = new Set<Pipeline>();
  private readonly idle: { pipeline: Pipeline; timer: NodeJS.Timeout }[] = [];
  private closed = false;

  constructor(private readonly modeFile: string) {}

  async translate(input: string, signal: AbortSignal): Promise<string> {
    if (this.closed || signal.aborted) throw aborted();
    const pipeline = this.takeIdle() ?? this.start();
    const output = await pipeline.translate(input, signal);
    this.idle.push({ pipeline, timer: setTimeout(() => pipeline.kill(), IDLE_MS).unref() });
    return output;
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const pipeline of this.all) pipeline.kill(aborted());
    await Promise.all([...this.all].map(({ exited }) => exited));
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
