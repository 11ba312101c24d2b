import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach } from '@jest/globals';
import { createConnection } from 'mysql2/promise';
import { quote as shellWord } from 'shlex';
import { identifyProcess, signalGroup } from '../../src/cli/local/processes.js';
import { until } from '../support/until.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const folders = [];
const programs = [];

afterEach(async () => {
  for (const program of programs.splice(0)) {
    if (program.code === undefined) signalGroup(program.pid, 'SIGKILL');
    await program.ended;
  }
});

/** Call it after the file's own `afterAll`, which may still need its folders. */
export function removeFoldersAfterAll() {
  afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
}

export function newFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'local-')));
  return folders.at(-1);
}

export const isRunning = (pid) => identifyProcess(pid) !== undefined;

/** A program in a process group of its own, as a shell would start it. */
export class Program {
  output = '';
  code;

  constructor([command, ...args], options = {}) {
    this.child = spawn(command, args, { detached: true, ...options });
    this.pid = this.child.pid;
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (this.output += text));
    }
    this.ended = once(this.child, 'close').then(([code, signal]) => (this.code = code ?? signal));
    programs.push(this);
  }

  async prints(pattern) {
    await until(() => pattern.test(this.output) || this.code !== undefined, 55_000).catch(() => {});
    const match = pattern.exec(this.output);
    if (match === null) throw new Error(`No ${pattern} in:\n${this.output}`);
    return match;
  }

  ctrlC() {
    signalGroup(this.pid, 'SIGINT');
    return this.ended;
  }
}

/** Runs JavaScript in a new process, where `load('lock')` imports a module of src/cli/local. */
export function script(source, { pseudoTerminal = false, ...options } = {}) {
  const modules = new URL('../../dist/src/cli/local/', import.meta.url);
  const load = `const load = (name) => import(${JSON.stringify(modules)} + name + '.js');`;
  const node = [process.execPath, '--input-type=module', '-e', load + source];
  if (!pseudoTerminal) return new Program(node, options);
  const command = node.map(shellWord).join(' ');
  return new Program(['/usr/bin/script', '-qec', command, '/dev/null'], options);
}

export async function query(url, sql) {
  const connection = await createConnection({ uri: url, allowPublicKeyRetrieval: true });
  try {
    return (await connection.query(sql))[0];
  } finally {
    await connection.end();
  }
}

export async function occupy(port = 0) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  await once(server.unref(), 'listening');
  return server;
}
