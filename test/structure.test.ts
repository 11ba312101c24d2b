import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import ts from 'typescript';
import { Fleet } from './support/fleet.js';
import { THIS_CHECKOUT } from './support/process.js';
import { until } from './support/until.js';

function importsOf(file) {
  return ts
    .preProcessFile(readFileSync(file, 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName).replace(/\.js$/, '.ts'));
}

it('has no circle of imports, those of types included', () => {
  const checked = new Set();
  const circles = [];
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (checked.has(file)) return;
    checked.add(file);
    for (const next of importsOf(file)) visit(next, [...path, file]);
  };
  for (const name of readdirSync('src', { recursive: true })) {
    if (name.endsWith('.ts')) visit(join('src', name), []);
  }
  expect(circles).toEqual([]);
});

it.each([
  ['api', 'requests.controller', /src\/workers\/|open-engines|settlement-batch/],
  ['worker', 'worker-runner', /requests\.controller|src\/compat\/|settlement-batch|markdown-it/],
  ['settler', 'settlement-batch', /requests\.controller|src\/(compat|workers)\/|markdown-it/],
])('as %s, loads %s and nothing of the other roles', async (role, own, others) => {
  const fleet = await new Fleet().open();
  try {
    const node = await fleet.start(role, { NODE_DEBUG: 'esm' }, { root: THIS_CHECKOUT });
    const loaded = () => [...new Set(node.stderr.match(/(?<=Storing )file:\S+/g))];
    // The log is long, and what is still in its pipe at the exit is lost.
    await until(() => loaded().some((file) => file.includes(own)), 30_000);
    await node.stop();
    expect(loaded().filter((file) => others.test(file))).toEqual([]);
  } finally {
    await fleet.close();
  }
});
