import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from './until.js';

export const THIS_CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

export type Environment = Record<string, string | number | undefined>;

export interface FanfoldOptions {
  cwd?: string;
  /** The built checkout whose `bin/fanfold.js` runs. By default this one, from the tests' bundle. */
  root?: string;
  /** Options for Node itself, such as `--cpu-prof`. */
  nodeArgs?: string[];
}

/** A child process whose output is kept. It sees PATH, `env` and no other variable. */
export class TestProcess {
  static readonly #running = new Set<TestProcess>();
  static #mayStart = true;

  /** What it is in its fleet, such as `worker` or `redis`. */
  readonly role: string;
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit code, or the signal that ended it. */
  readonly exited: Promise<number | NodeJS.Signals>;
  /** The signal that `stop` sent, if the process was still running then. */
  stoppedWith: NodeJS.Signals | null = null;
  stdout = '';
  stderr = '';

  constructor(program: string, args: string[], env: Environment = {}, cwd = tmpdir()) {
    if (!TestProcess.#mayStart) throw new Error('The program is ending.');
    this.role = String(env.ROLE ?? basename(program));
    this.child = spawn(program, args, {
      cwd,
      env: { PATH: process.env.PATH, ...env } as NodeJS.ProcessEnv,
    });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
    TestProcess.#running.add(this);
    this.child.once('close', () => TestProcess.#running.delete(this));
  }

  /** Kills every process and refuses new ones, which work that was cut short may still ask for. */
  static async killAllForGood() {
    TestProcess.#mayStart = false;
    await Promise.all([...TestProcess.#running].map((one) => one.stop('SIGKILL')));
  }

  get pid() {
    return this.child.pid!;
  }

  get output() {
    return this.stdout + this.stderr;
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resolves to the first match in its standard output. Fails if the process exits first. */
  printed(pattern: RegExp) {
    return until(() => {
      if (!this.running)
        throw new Error(`${this.child.spawnargs.join(' ')} exited:\n${this.output}`);
      return pattern.exec(this.stdout);
    }, 60_000);
  }

  /** Makes any exit that `stop` did not ask for an uncaught error. */
  failOnCrash() {
    void this.exited.then((exit) => {
      if (this.stoppedWith) return;
      throw new Error(
        `The ${this.role} process ended with ${exit}:\n${this.output.slice(-20_000)}`,
      );
    });
    return this;
  }

  signal(name: NodeJS.Signals) {
    this.child.kill(name);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    if (this.running) this.stoppedWith = signal;
    this.signal(signal);
    return this.exited;
  }
}

/** The built `fanfold` command as a real process. */
export class FanfoldProcess extends TestProcess {
  /** Known once the process serves. */
  url!: string;

  constructor(args: string[], env?: Environment, options: FanfoldOptions = {}) {
    const { cwd, root, nodeArgs = [] } = options;
    const command =
      (!root && process.env.TEST_COMMAND) || join(root ?? THIS_CHECKOUT, 'bin/fanfold.js');
    super(process.execPath, [...nodeArgs, command, ...args], env, cwd);
  }

  async serving() {
    const [line] = await this.printed(/^\{.*"message":"serving".*\}$/m);
    this.url = JSON.parse(line).url;
    return this;
  }
}

/** Runs a command to its end. */
export async function fanfold(
  args: string[],
  env?: Environment,
  { input = '', ...options }: FanfoldOptions & { input?: string | Buffer } = {},
) {
  const command = new FanfoldProcess(args, env, options);
  command.child.stdin.on('error', () => undefined).end(input);
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}
