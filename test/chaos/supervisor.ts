import { now } from './clock.js';
import { GIVE_UP_MS } from './settings.js';

const STARTS_IN_A_ROW = 5;

/** Keeps one process of a role running, and records every start and exit for the checker. */
export class Supervisor {
  /** The latest process. */
  process;
  #started = [];

  constructor(
    readonly fleet,
    readonly role,
    readonly name,
  ) {}

  /** Set while the process serves an API. */
  get url() {
    return this.process?.running ? this.process.url : undefined;
  }

  get history() {
    return this.#started.map(({ process, ...facts }) => {
      return { name: this.name, ...facts, stoppedWith: process.stoppedWith, log: process.output };
    });
  }

  /** Tries again after a failed start, which is expected while the database is down. */
  async start() {
    for (let starts = 1; ; starts++) {
      const process = (this.process = this.fleet.launch(this.role));
      const entry = { process, from: now(), served: false };
      this.#started.push(entry);
      void process.exited.then((exit) => Object.assign(entry, { exit, to: now() }));
      try {
        await process.serving();
        entry.served = true;
        return;
      } catch (error) {
        if (process.running) {
          throw new Error(`${this.name} hangs at its start:\n${process.output}`, { cause: error });
        }
        if (starts === STARTS_IN_A_ROW) throw error;
      }
    }
  }

  async stop(signal) {
    const { process } = this;
    const timer = setTimeout(() => process.signal('SIGKILL'), GIVE_UP_MS);
    await process.stop(signal);
    clearTimeout(timer);
  }
}
