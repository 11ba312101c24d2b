import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Writable } from 'node:stream';

/** `PID-START`. Unlike a bare process id, it never comes to mean another process. */
export type ProcessName = string;

/** The name of a live process, or undefined if it has ended. */
export function nameOf(pid: number): ProcessName | undefined {
  const start = process.platform === 'linux' ? startFromProc(pid) : startFromPs(pid);
  return start && `${pid}-${start.replace(/\W/g, '')}`;
}

export function pidOf(name: ProcessName): number {
  return Number.parseInt(name, 10);
}

export function isAlive(name: ProcessName): boolean {
  return nameOf(pidOf(name)) === name;
}

function startFromProc(pid: number): string | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch (error) {
    if (/^(ENOENT|ESRCH)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, threads, ticksAfterBoot] = [fields[0], fields[17], fields[19]];
  // A zombie holds its ports and file locks until its last thread is gone.
  if (state === 'Z' && Number(threads) <= 1) return undefined;
  return `${ticksAfterBoot}${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')}`;
}

function startFromPs(pid: number): string | undefined {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { TZ: 'UTC' },
  });
  return /^\s*[^Z\s]\S*\s+(.+)/.exec(stdout)?.[1];
}

/** Signals a process group, which may have ended already. */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export interface GroupOptions {
  stdio: [stdin: 'ignore' | number, stdout: number, stderr: number];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** By default the group is killed when this process ends, even by `kill -9`. */
  outlive?: boolean;
  /** Called before the program runs, so that no crash leaves it running unrecorded. */
  record?: (name: ProcessName) => void;
}

const GATE = 'read -r _ <&3 || exit 1';
const TETHER = `(trap '' INT TERM HUP; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &`;

/** Runs a program as the leader of a new process group, out of reach of the terminal's Ctrl-C. */
export function spawnGroup(command: string[], options: GroupOptions): ChildProcess {
  const { stdio, cwd, env, outlive, record } = options;
  const script = [GATE, outlive ? '' : TETHER, 'exec "$@" 3<&-'].join('\n');
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...command], {
    cwd,
    env,
    detached: true,
    stdio: [...stdio, 'pipe'],
  });
  const name = child.pid === undefined ? undefined : nameOf(child.pid);
  if (name === undefined) return child;

  const line = child.stdio[3] as Writable;
  child.once('exit', () => line.destroy());
  line.on('error', () => line.destroy());
  try {
    record?.(name);
  } catch (error) {
    line.destroy();
    throw error;
  }
  line.write('\n');
  if (outlive) {
    line.end();
    child.unref();
  }
  return child;
}
