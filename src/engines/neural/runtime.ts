import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type * as Onnx from 'onnxruntime-common';
import { SetupError } from '../../platform/settings/env.js';

export type Runtime = typeof Onnx;

const PACKAGE = 'onnxruntime-node';
const load = createRequire(import.meta.url);
const { peerDependencies } = load('#package.json') as { peerDependencies: Record<string, string> };

const RUNTIME = `${PACKAGE}@${peerDependencies[PACKAGE]}`;

export function loadRuntime(path: string): Runtime {
  return load(path) as Runtime;
}

/**
 * Gives the path of ONNX Runtime: the one beside Fanfold, or else one that is installed in the data
 * folder. It is no plain dependency, since its install script fetches CUDA, and fails offline.
 */
export async function provideRuntime(dataDir: string, signal?: AbortSignal): Promise<string> {
  const beside = findBeside();
  if (beside) return beside;
  const folder = resolve(dataDir, 'runtime', RUNTIME);
  const own = join(folder, 'node_modules', PACKAGE);
  if (!existsSync(own)) {
    await install(folder, signal).catch((error: Error & { stderr?: string }) => {
      signal?.throwIfAborted();
      // Another process may have been first.
      if (existsSync(own)) return;
      const cause = error.stderr?.split('\n').slice(0, 3).join(' ') || error.message;
      throw new SetupError(
        `Cannot install ${RUNTIME} in ${folder}: ${cause}. ` +
          `To install it beside Fanfold, run: npm install --ignore-scripts ${RUNTIME}`,
      );
    });
  }
  return own;
}

function findBeside(): string | undefined {
  try {
    return load.resolve(PACKAGE);
  } catch {
    return undefined;
  }
}

async function install(folder: string, cancelSignal?: AbortSignal): Promise<void> {
  const { execa } = await import('execa');
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${folder}.part-`);
  try {
    const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await execa('npm', ['install', '--prefix', draft, ...options, RUNTIME], { cancelSignal });
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
