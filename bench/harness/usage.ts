// What processes and the database server use, as seen from outside them.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestDatabase } from '../../test/support/database.js';

export interface MeasuredProcess {
  role: string;
  pid: number;
  /** For a server that works in child processes. */
  withChildren?: boolean;
}

/** Linux reports processor time in hundredths of a second. */
const TICK_MICROS = 10_000;

const LOAD_GENERATOR = { role: 'load', pid: process.pid };

function cpuMicros({ pid, withChildren }: MeasuredProcess) {
  const own = readStat(pid);
  if (!withChildren) return own.micros;
  const children = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        return [readStat(Number(name))];
      } catch {
        return []; // It has just ended.
      }
    })
    .filter(({ parent }) => parent === pid);
  return children.reduce((sum, { micros }) => sum + micros, own.micros + own.endedChildrenMicros);
}

function readStat(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(') ')
    .at(-1)!
    .split(' ')
    .map(Number);
  return {
    parent: fields[1],
    micros: (fields[11] + fields[12]) * TICK_MICROS,
    endedChildrenMicros: (fields[13] + fields[14]) * TICK_MICROS,
  };
}

/** Returns a function that gives the processor time since now, by role, in µs a segment. */
export function watchCpu(processes: MeasuredProcess[]) {
  const watched = [...processes, LOAD_GENERATOR];
  const before = watched.map(cpuMicros);
  return (segments: number): Record<string, number> => {
    const roles: Record<string, number> = {};
    for (const [at, one] of watched.entries()) {
      roles[one.role] = (roles[one.role] ?? 0) + (cpuMicros(one) - before[at]) / segments;
    }
    return { ...roles, all: Object.values(roles).reduce((sum, micros) => sum + micros) };
  };
}

export function memoryMb({ pid }: MeasuredProcess) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = (field: string) =>
    (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)![1]) * 1024) / 1e6;
  return { resident: read('VmRSS'), peak: read('VmHWM') };
}

/** Statements and pings a second from all the server's clients, so run one process at a time. */
export async function queryRate(db: TestDatabase, seconds: number) {
  const session = await db.begin();
  const count = async () => {
    const rows = await session.query(
      "SHOW GLOBAL STATUS WHERE Variable_name IN ('Questions', 'Com_admin_commands')",
    );
    return rows.reduce((sum, { Value }) => sum + Number(Value), 0);
  };
  const before = await count();
  const startedAt = performance.now();
  await sleep(seconds * 1000);
  const queries = (await count()) - before - 1;
  const rate = queries / ((performance.now() - startedAt) / 1000);
  await session.rollback();
  return rate;
}
