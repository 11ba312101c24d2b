import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from './until.js';

const THIS_CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

export type Environment = Record<string, string | number | undefined>;

export interface FanfoldOptions {
  cwd?: string;
  /** The built checkout whose `bin/fanfold.js` runs. By default, this one. */
  root?: string;
  /** Options for Node itself, such as `--cpu-prof`. */
  nodeArgs?: string[];
}

/** A child process whose output is kept. It sees PATH, `env` and no other variable. */
export class TestProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit code, or the signal that ended it. */
  readonly exited: Promise<number | NodeJS.Signals>;
  stdout = '';
  stderr = '';

  constructor(program: string, args: string[], env: Environment = {}, cwd = tmpdir()) {
    this.child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, ...env } });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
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

  signal(name: NodeJS.Signals) {
    this.child.kill(name);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.signal(signal);
    return this.exited;
  }
}

/** The built `fanfold` command as a real process. */
export class FanfoldProcess extends TestProcess {
  /** Known once the process serves. */
  url!: string;

  constructor(args: string[], env?: Environment, options: FanfoldOptions = {}) {
    const { cwd, root = THIS_CHECKOUT, nodeArgs = [] } = options;
    super(process.execPath, [...nodeArgs, join(root, 'bin/fanfold.js'), ...args], env, cwd);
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
