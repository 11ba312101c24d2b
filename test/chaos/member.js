import { FanfoldProcess } from '../support/process.js';
import { now } from './clock.js';
import { GIVE_UP_MS } from './settings.js';

const STARTS_IN_A_ROW = 5;

/** One place in the fleet, and the lives of the processes that have filled it. */
export class Member {
  lives = [];

  constructor(role, index, env, closing) {
    Object.assign(this, {
      role,
      name: `${role}-${index + 1}`,
      env: { ...env, ROLE: role },
      closing,
    });
  }

  get life() {
    return this.lives.at(-1);
  }

  /** Set while the process serves an API. */
  get url() {
    return this.life?.process.running ? this.life.process.url : undefined;
  }

  /** Starts again after a failed start, as a supervisor would. The checker judges each exit. */
  async start() {
    for (let starts = 1; ; starts++) {
      this.closing.throwIfAborted();
      const process = new FanfoldProcess(['serve'], this.env);
      const life = { name: this.name, process, from: now(), served: false, asked: null };
      this.lives.push(life);
      void process.exited.then((exit) => Object.assign(life, { exit, to: now() }));
      try {
        await process.serving();
        life.served = true;
        return;
      } catch (error) {
        if (process.running || starts === STARTS_IN_A_ROW) throw error;
      }
    }
  }

  async stop(signal) {
    const { life } = this;
    if (life === undefined) return;
    if (life.process.running) life.asked = signal;
    const timer = setTimeout(() => life.process.signal('SIGKILL'), GIVE_UP_MS);
    await life.process.stop(signal);
    clearTimeout(timer);
  }
}
