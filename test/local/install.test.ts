import { chmodSync, chownSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from '@jest/globals';
import { isRoot } from '../../src/cli/local/installer.js';
import { until } from '../support/until.js';
import { isRunning, newFolder, removeFoldersAfterAll, script } from './support.js';

// The package managers here are small scripts: the real ones would change this machine.
const MYSQL = 'mysqld  Ver 8.4.2 for Linux on x86_64';
const MARIADB = 'mariadbd  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu';
const writeServer = (path, version) =>
  `printf '#!/bin/sh\\necho "${version}"' > ${path}; /bin/chmod +x ${path}`;
const CONDA = `/bin/mkdir -p "$5/bin"; ${writeServer('"$5/bin/mysqld"', MYSQL)}`;
const NOBODY = 65534;

let home;
beforeEach(() => {
  home = newFolder();
  mkdirSync(join(home, 'bin'));
  if (isRoot()) for (const path of [home, join(home, 'bin')]) chownSync(path, NOBODY, NOBODY);
});
removeFoldersAfterAll();

function program(name, body) {
  writeFileSync(join(home, 'bin', name), `#!/bin/sh\n${body}\n`);
  chmodSync(join(home, 'bin', name), 0o755);
}

function manager(name, body) {
  program(name, `echo ${name} "$@" >> calls\n${body}`);
}

const calls = () =>
  existsSync(join(home, 'calls')) ? readFileSync(join(home, 'calls'), 'utf8') : '';

/** Acts as an ordinary user, on a machine whose only programs are those in bin/. */
function provide(env = {}, { terminal = false, pseudoTerminal = false } = {}) {
  const source = `const { Installer } = await load('installer');
    const { provideMysqld } = await load('mysqld');
    if (process.getuid() === 0) process.setuid(${NOBODY});
    process.stdin.isTTY = ${terminal};
    const stopping = new AbortController();
    process.on('SIGTERM', () => stopping.abort());
    class PathOnly extends Installer { find(names) { return super.find(names); } }
    await provideMysqld(new PathOnly(process.env, stopping.signal)).then(
      ({ flavour, path }) => console.log('Found', flavour, path),
      (error) => console.log(error.constructor.name, error.message),
    );`;
  const options = { cwd: home, env: { HOME: home, PATH: join(home, 'bin'), ...env } };
  return script(source, { ...options, pseudoTerminal });
}

test('prefers an installed server that is new enough, and installs nothing', async () => {
  program('mariadbd', 'echo "mariadbd  Ver 10.5.23-MariaDB for Linux"');
  program('mysqld', `echo "${MYSQL}"`);
  manager('micromamba', CONDA);
  const [, found] = await provide({ CI: 'true' }).prints(/Found (.*)/);
  expect([found, calls()]).toEqual([`MySQL ${home}/bin/mysqld`, '']);
});

test('names MYSQLD_PATH when it is not a server, rather than use another', async () => {
  program('mysqld', `echo "${MYSQL}"`);
  const run = provide({ MYSQLD_PATH: home });
  await run.ended;
  expect(run.output).toMatch(/^SetupError MYSQLD_PATH must be/);
});

test('installs MySQL 8.4 once, from conda-forge alone, also for two at a time', async () => {
  manager('mamba', `/bin/sleep 0.5; ${CONDA}`);
  await Promise.all([1, 2].map(() => provide({ CI: 'true' }).prints(/Found MySQL .*mysql-8.4/)));
  expect(calls()).toMatch(
    /^mamba create .* --override-channels -c conda-forge mysql-server=8.4\n$/,
  );
});

test('ends the installer on a stop, and does not trust what it left', async () => {
  manager('micromamba', `${CONDA}; echo $$ > pid.draft; /bin/mv pid.draft pid; exec /bin/sleep 60`);
  const stopped = provide({ CI: 'true' });
  await until(() => existsSync(join(home, 'pid')));
  const installer = readFileSync(join(home, 'pid'), 'utf8');
  stopped.child.kill('SIGTERM');
  await stopped.ended;
  expect(isRunning(Number(installer))).toBe(false);

  manager('micromamba', CONDA);
  await provide({ CI: 'true' }).prints(/Found MySQL/);
  expect(calls().match(/create/g)).toHaveLength(2);
});

test("falls back on the system's packages when conda fails", async () => {
  manager('conda', 'exit 1');
  program('sudo', 'shift; exec "$@"');
  manager('apt-get', `[ $1 = install ] || exit; ${writeServer('bin/mariadbd', MARIADB)}`);
  await provide({ CI: 'true' }).prints(/Found MariaDB/);
  expect(calls()).toMatch(/apt-get install .* default-mysql-server-core/);
});

test("shows progress, and none of an installer's output", async () => {
  manager('micromamba', `echo chatter; echo chatter >&2; ${CONDA}`);
  const run = provide({ CI: 'true' });
  await run.ended;
  expect(run.output).toMatch(/Installing MySQL 8.4.\nFound MySQL/);
  expect(run.output).not.toContain('chatter');
});

test("shows the end of an installer's output when it fails", async () => {
  manager('micromamba', '/usr/bin/seq -f "step %g" 100 >&2; echo "disk full" >&2; exit 1');
  const run = provide({ CI: 'true' });
  await run.ended;
  expect(run.output).toMatch(/Installing MySQL 8.4 failed.*step 100\ndisk full\n/s);
  expect(run.output).not.toContain('step 1\n');
});

test('lets sudo ask for a password on the terminal', async () => {
  // As the real one does, this sudo talks to /dev/tty, whatever its standard streams are.
  program(
    'sudo',
    `[ $1 != -n ] && printf 'Password: ' > /dev/tty && read -r word < /dev/tty &&
    [ "$word" = secret ] && exec "$@"`,
  );
  manager('apt-get', `[ $1 = install ] || exit 0; ${writeServer('bin/mariadbd', MARIADB)}`);
  const run = provide({ CI: 'true' }, { terminal: true, pseudoTerminal: true });
  await run.prints(/Password: /);
  run.child.stdin.write('secret\nsecret\n');
  await run.prints(/Found MariaDB/);
});

test.each([
  ['y\n', true],
  ['\n', true],
  ['no\n', false],
  ['', false],
])('shows the command and asks first: the answer %j installs: %s', async (answer, installs) => {
  manager('micromamba', CONDA);
  const run = provide({}, { terminal: true });
  await run.prints(/mysql-server=8.4\nInstall it now\?/);
  expect(calls()).toBe('');
  run.child.stdin.end(answer);
  await run.ended;
  expect([calls() !== '', run.output.includes('Found')]).toEqual([installs, installs]);
});

test('with nobody to ask, installs nothing and gives the commands', async () => {
  manager('micromamba', CONDA);
  await provide({ CI: 'false' }).prints(/SetupError .*sudo apt-get install .*DATABASE_URL/s);
  expect(calls()).toBe('');
});
