import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const RELEASED_COMMIT = '10c6add193e0c0423065d88dec6da495e6afa3d9';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(ROOT, 'node_modules', '.cache');
const run = promisify(execFile);

/** The path of a built checkout of the released commit. The first call installs and builds it. */
export async function releasedCheckout(): Promise<string> {
  const checkout = join(CACHE, `fanfold-${RELEASED_COMMIT.slice(0, 7)}`);
  if (existsSync(checkout)) return checkout;

  await requireCommit();
  await mkdir(CACHE, { recursive: true });
  // Built aside and then renamed, so that an interrupted build is never taken for a whole one.
  const draft = await mkdtemp(`${checkout}-draft-`);
  try {
    await build(draft);
    await rename(draft, checkout).catch((error: unknown) => {
      const builtByAnotherProcess = existsSync(checkout);
      if (!builtByAnotherProcess) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return checkout;
}

async function requireCommit(): Promise<void> {
  try {
    await run('git', ['cat-file', '-e', `${RELEASED_COMMIT}^{commit}`], { cwd: ROOT });
  } catch (cause) {
    throw new Error(
      `The released commit ${RELEASED_COMMIT} is not in this clone. ` +
        'Use a git clone with its whole history: "git fetch --unshallow" completes a shallow one.',
      { cause },
    );
  }
}

async function build(cwd: string): Promise<void> {
  const archive = join(cwd, 'source.tar');
  await run('git', ['archive', '--output', archive, RELEASED_COMMIT], { cwd: ROOT });
  await run('tar', ['-xf', archive], { cwd });
  await rm(archive);
  await run('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund'], { cwd });
  // TypeScript cannot write declarations below a folder named node_modules, and nothing needs them.
  await run('npm', ['run', 'build', '--', '--noCheck', '--declaration', 'false'], { cwd });
}
