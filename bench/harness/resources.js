// The processes and databases of a scenario. They all end with it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { TestDatabase } from '../../test/support/database.js';
import { until } from '../../test/support/until.js';

const KEPT_OUTPUT = 20_000;
const closers = [];

export async function closeAll() {
  while (closers.length > 0) await closers.pop()();
}

export async function openDatabase() {
  const db = await TestDatabase.create();
  closers.push(() => db.drop());
  return db;
}

/** Resolves once the output matches `ready`. Its first group, if it has one, is the URL. */
export async function startProcess(role, [program, ...args], env, ready) {
  const child = spawn(program, args, { cwd: tmpdir(), env: { PATH: process.env.PATH, ...env } });
  let output = '';
  let expected = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  const exited = once(child, 'exit').then(([code, signal]) => {
    if (expected) return;
    // Callers would wait for it for minutes, and no figure would mean anything.
    console.error(`The ${role} process ended with ${code ?? signal}:\n${output}`);
    process.exit(1);
  });
  const stop = () => {
    expected = true;
    child.kill();
    return exited;
  };
  closers.push(stop);
  const [, url] = await until(() => ready.exec(output), 120_000);
  return { role, pid: child.pid, url, stop };
}
