import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { until } from './until.js';

const BIN = fileURLToPath(new URL('../../bin/fanfold.js', import.meta.url));

/** The built `fanfold` command as a real process. It sees `env` and no other setting. */
export class FanfoldProcess {
  stdout = '';
  stderr = '';

  constructor(args, env, { cwd = tmpdir() } = {}) {
    this.child = spawn(process.execPath, [BIN, ...args], {
      cwd,
      env: { PATH: process.env.PATH, ...env },
    });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    /** The exit code, or the signal that ended it. */
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
  }

  get output() {
    return this.stdout + this.stderr;
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async serving() {
    const line = await until(() => {
      if (!this.running) throw new Error(`fanfold exited:\n${this.output}`);
      return /^\{.*"message":"serving".*\}$/m.exec(this.stdout)?.[0];
    }, 60_000);
    this.url = JSON.parse(line).url;
    return this;
  }

  signal(name) {
    this.child.kill(name);
  }

  stop(signal = 'SIGTERM') {
    this.signal(signal);
    return this.exited;
  }
}

/** Runs a command to its end. */
export async function fanfold(args, env, { input = '', cwd } = {}) {
  const command = new FanfoldProcess(args, env, { cwd });
  command.child.stdin.on('error', () => undefined).end(input);
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}
