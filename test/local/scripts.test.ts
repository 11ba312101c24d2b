import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { isAlive } from '../../src/cli/local/processes.js';
import { readRecord } from '../../src/cli/local/server-record.js';
import { until } from '../support/until.js';
import { isRunning, newFolder, Program, removeFoldersAfterAll, ROOT } from './support.js';

removeFoldersAfterAll();

/** A tiny project with the real scripts, so that no test rebuilds this clone under the others. */
function project({ build, jest, files = {}, packages = {}, ...manifest }) {
  const cwd = newFolder();
  const real = JSON.parse(fs.readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const scripts = { start: real.scripts.start, test: real.scripts.test, build, jest };
  const all = {
    'package.json': JSON.stringify({ type: 'module', scripts, ...manifest }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    ...files,
  };
  for (const [name, text] of Object.entries(all)) {
    fs.mkdirSync(join(cwd, name, '..'), { recursive: true });
    fs.writeFileSync(join(cwd, name), text);
  }
  fs.cpSync(join(ROOT, 'scripts'), join(cwd, 'scripts'), { recursive: true });
  const npm = (args, env) =>
    new Program(['npm', ...args], { cwd, env: { ...process.env, ...env } });
  return { cwd, npm };
}

function startable(build = 'tool') {
  const devDependencies = { tool: 'file:tool' };
  const tool = {
    name: 'tool',
    version: '1.0.0',
    bin: { tool: 'tool.sh' },
    engines: { node: '>=999' },
  };
  return project({
    build,
    devDependencies,
    packages: {
      '': { devDependencies },
      'node_modules/tool': { resolved: 'tool', link: true },
      tool: { ...tool, dev: true },
    },
    files: {
      'tool/package.json': JSON.stringify(tool),
      'tool/tool.sh': '#!/bin/sh\necho built >> builds; mkdir dist && cp src/* dist',
      'src/old.js': '',
      'bin/fanfold.js': `console.log('ran', process.argv.slice(2).join(' '));`,
    },
  });
}

test('npm start installs and builds once, and again only after a change', async () => {
  const { cwd, npm } = startable();
  const start = () => npm(['start'], { NODE_ENV: 'production' }).prints(/ran up/);
  await Promise.all([start(), start()]);
  await start();
  expect(fs.readFileSync(join(cwd, 'builds'), 'utf8')).toBe('built\n');

  fs.renameSync(join(cwd, 'src/old.js'), join(cwd, 'src/new.js'));
  await start();
  expect(fs.readdirSync(join(cwd, 'dist')).sort()).toEqual(['.stamp', 'new.js']);
});

test("a first npm start shows progress, without npm's output or engine warnings", async () => {
  const run = startable().npm(['start'], { npm_config_loglevel: 'notice' });
  await run.ended;
  // Lines that start with > are npm's own heading for the script. It may also warn of the user's settings.
  const lines = run.output
    .split('\n')
    .filter((line) => !/^(>|$|npm warn Unknown \w+ config)/.test(line));
  expect(lines).toEqual(['Installing the npm packages.', 'Building.', 'ran up']);
});

test("npm start shows the end of npm's output when the install fails", async () => {
  const { cwd, npm } = startable();
  const packages = { 'node_modules/lost': { version: '1.0.0', resolved: 'file:lost.tgz' } };
  const manifest = JSON.parse(fs.readFileSync(join(cwd, 'package.json'), 'utf8'));
  manifest.devDependencies = { lost: 'file:lost.tgz' };
  fs.writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  fs.writeFileSync(
    join(cwd, 'package-lock.json'),
    JSON.stringify({ lockfileVersion: 3, packages }),
  );
  const run = npm(['start']);
  expect(await run.ended).not.toBe(0);
  expect(run.output).toMatch(/ENOENT.*lost\.tgz.*npm ci .* failed/s);
});

test('npm start ends the build on Ctrl-C, and runs nothing after a failed one', async () => {
  const { cwd, npm } = startable('test ! -e fail && { sleep 60 & echo "compiler $!"; wait; }');
  const stopped = npm(['start']);
  const [, compiler] = await stopped.prints(/compiler (\d+)\n/);
  await stopped.ctrlC();
  await until(() => !isRunning(Number(compiler)));

  fs.writeFileSync(join(cwd, 'fail'), '');
  const failed = npm(['start']);
  expect(await failed.ended).toBe(1);
  expect(stopped.output + failed.output).not.toContain('ran up');
});

function testable(probe) {
  return project({
    build: `cp -R '${join(ROOT, 'dist')}' dist && ln -s '${join(ROOT, 'node_modules')}' dist`,
    jest: 'node probe.js',
    files: { 'probe.js': probe, '.env': 'DATABASE_URL=mysql://dotenv@127.0.0.1:1/dotenv' },
  });
}

test("npm test passes on DATABASE_URL, arguments and Jest's verdict, but no setting", async () => {
  const { npm } = testable(`const { argv, env } = process;
    console.log('saw', JSON.stringify([argv.slice(2), env]));
    process.exitCode = 3;`);
  const DATABASE_URL = process.env.TEST_DATABASE_URL;
  const run = npm(['test', '--', '-t', 'two words'], { DATABASE_URL, ROLE: 'api', LEASE_MS: '1' });
  expect(await run.ended).toBe(3);
  const [args, env] = JSON.parse(/saw (.*)/.exec(run.output)[1]);
  expect(args).toEqual(['-t', 'two words']);
  expect(env.TEST_DATABASE_URL).toBe(DATABASE_URL);
  expect(['DATABASE_URL', 'ROLE', 'LEASE_MS'].filter((name) => name in env)).toEqual([]);
});

test('npm test removes its database and ends the tests on Ctrl-C', async () => {
  const { npm } = testable(`const { TMPDIR, TEST_DATABASE_URL } = process.env;
    const stray = (await import('node:child_process')).spawn('sleep', ['100'], { detached: true });
    console.log('saw', JSON.stringify([process.pid, stray.pid, TMPDIR, TEST_DATABASE_URL]));
    setTimeout(() => {}, 60_000);`);
  const run = npm(['test']);
  const [jest, stray, scratch, url] = JSON.parse((await run.prints(/saw (.*)\n/))[1]);
  const server = readRecord(join(scratch, 'database'));
  expect(url).toContain(`@127.0.0.1:${server.port}/`);

  expect(await run.ctrlC()).not.toBe(0);
  expect([isAlive(server.process), fs.existsSync(scratch)]).toEqual([false, false]);
  await until(() => !isRunning(jest) && !isRunning(stray));
});
