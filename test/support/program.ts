import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STOP_SIGNALS } from '../../scripts/prepare.js';
import { SetupError } from '../../src/platform/settings/env.js';
import { TestProcess } from './process.js';
import { TestServer } from './server.js';

/**
 * Runs `main` as a whole program, and exits with 0 if it resolves to true. However it ends, by
 * Ctrl-C or an uncaught error too, no `TestProcess`, `TestServer` or temporary file is left.
 */
export async function runProgram(main: (stopping: AbortSignal) => Promise<boolean>) {
  const scratch = (process.env.TMPDIR = mkdtempSync(join(tmpdir(), 'fanfold-')));
  const stopping = new AbortController();
  const interrupted = new Promise<number>((resolve, reject) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve(130));
    process.on('uncaughtException', reject);
  });
  const finished = main(stopping.signal).then((passed) => (passed ? 0 : 1));
  const exitCode = await Promise.race([finished, interrupted]).catch((error) => {
    console.error(error instanceof SetupError ? error.message : error);
    return 1;
  });

  stopping.abort();
  await Promise.allSettled([TestProcess.killAllForGood(), TestServer.removeAll()]);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  process.exit(exitCode);
}
