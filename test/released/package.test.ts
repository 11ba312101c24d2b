import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { fixtureUrl } from './fixtures.js';

const cwd = fileURLToPath(new URL('../..', import.meta.url));

// Inside the package, "fanfold" resolves through its own `exports`, as it does for a user.
function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

test('compiles a program that was written against the released types', () => {
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext'.split(' ');
  const program = fileURLToPath(fixtureUrl('program.ts'));
  expect(node('node_modules/typescript/bin/tsc', ...options, program)).toEqual({
    status: 0,
    output: '',
  });
});

test('keeps both entry points of the package', () => {
  const source =
    "import('fanfold').then(() => console.log(require('fanfold/package.json').bin.fanfold))";
  expect(node('--input-type=commonjs', '--eval', source)).toEqual({
    status: 0,
    output: 'bin/fanfold.js\n',
  });
});
