import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Writable } from 'node:stream';

/** A process id and its start time, as `PID-START`. The system reuses ids, but never the pair. */
export type ProcessIdentity = string;

/** Undefined if the process has ended. */
export function identifyProcess(pid: number): ProcessIdentity | undefined {
  const start = process.platform === 'linux' ? startFromProc(pid) : startFromPs(pid);
  return start && `${pid}-${start.replace(/\W/g, '')}`;
}

export function pidOf(identity: ProcessIdentity): number {
  return Number.parseInt(identity, 10);
}

export function isAlive(identity: ProcessIdentity | undefined): boolean {
  return identity !== undefined && identifyProcess(pidOf(identity)) === identity;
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

interface GroupOptions {
  stdio: [stdin: 'ignore' | number, stdout: number, stderr: number];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** By default the group is killed when this process ends, even by `kill -9`. */
  outlive?: boolean;
  /** Called before the program runs, so that no crash leaves it running unrecorded. */
  record?: (identity: ProcessIdentity) => void;
}

// Descriptor 3 is a pipe from this process. A line on it lets the program start. It closes when
// this process ends, which also covers `kill -9`, where no library's exit handler runs.
const WAIT_FOR_PARENT = 'read -r _ <&3 || exit 1';
const DIE_WITH_PARENT = `(trap '' INT TERM HUP; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &`;

/** Runs a program as the leader of a new process group, out of reach of the terminal's Ctrl-C. */
export function spawnGroup(command: string[], options: GroupOptions): ChildProcess {
  const { stdio, cwd, env, outlive, record } = options;
  const script = [WAIT_FOR_PARENT, outlive ? '' : DIE_WITH_PARENT, 'exec "$@" 3<&-'].join('\n');
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...command], {
    cwd,
    env,
    detached: true,
    stdio: [...stdio, 'pipe'],
  });
  const identity = child.pid === undefined ? undefined : identifyProcess(child.pid);
  if (identity === undefined) return child;

  const pipe = child.stdio[3] as Writable;
  child.once('exit', () => pipe.destroy());
  pipe.on('error', () => pipe.destroy());
  try {
    record?.(identity);
  } catch (error) {
    pipe.destroy();
    throw error;
  }
  pipe.write('\n');
  if (outlive) {
    pipe.end();
    child.unref();
  }
  return child;
}
