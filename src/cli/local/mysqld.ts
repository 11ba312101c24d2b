import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { execaSync } from 'execa';
import { SetupError } from '../../platform/settings/env.js';
import type { Installer, Packages } from './installer.js';
import { withLock } from './lock.js';
import { makePrivateFolder } from './private-files.js';

export interface Mysqld {
  path: string;
  flavour: 'MySQL' | 'MariaDB';
}

/** The first versions with SKIP LOCKED. */
const OLDEST = { MySQL: [8, 0], MariaDB: [10, 6] } as const;
const SYSTEM_FOLDERS = ['/usr/sbin', '/usr/libexec', '/usr/local/sbin', '/usr/local/mysql/bin'];
const CONDA_SPEC = ['--override-channels', '-c', 'conda-forge', 'mysql-server=8.4'];
/** The `-core` package has the program alone, and starts no system service. */
const PACKAGES: Packages = {
  'apt-get': ['default-mysql-server-core'],
  dnf: ['mariadb-server'],
  brew: ['mysql'],
};

const NO_SERVER = `Fanfold needs MySQL 8.0+ or MariaDB 10.6+. Run one of these, then try again:
  sudo apt-get install default-mysql-server-core
  sudo dnf install mariadb-server
  brew install mysql
  micromamba create -p ~/mysql ${CONDA_SPEC.join(' ')} && export MYSQLD_PATH=~/mysql/bin/mysqld
Or set DATABASE_URL to a server that is already running.`;

/**
 * The server program: MYSQLD_PATH, else the `previous` one, else an installed one, else one
 * from conda-forge, else one from the system's package manager.
 */
export async function provideMysqld(installer: Installer, previous?: Mysqld): Promise<Mysqld> {
  const found =
    fromSetting(installer) ??
    (previous && inspect(previous.path)) ??
    installed(installer) ??
    (await fromCondaForge(installer)) ??
    (await fromSystemPackages(installer));
  if (found === undefined) throw new SetupError(NO_SERVER);
  return found;
}

function fromSetting(installer: Installer): Mysqld | undefined {
  const path = installer.env.string('MYSQLD_PATH');
  if (path === undefined) return undefined;
  const mysqld = inspect(resolve(path));
  if (mysqld !== undefined) return mysqld;
  throw new SetupError(
    `MYSQLD_PATH must be the mysqld program of MySQL 8.0+ or MariaDB 10.6+, not "${path}"`,
  );
}

function installed(installer: Installer): Mysqld | undefined {
  return installer.find(['mariadbd', 'mysqld'], SYSTEM_FOLDERS).map(inspect).find(Boolean);
}

async function fromCondaForge(installer: Installer): Promise<Mysqld | undefined> {
  const { cache } = envPaths('fanfold', { suffix: '' });
  const prefix = join(cache, 'mysql-8.4');
  // A conda environment cannot be moved into place, so this file marks a finished install.
  const marker = join(prefix, '.complete');
  const cached = (): Mysqld | undefined =>
    existsSync(marker) ? inspect(join(prefix, 'bin', 'mysqld')) : undefined;

  const [conda] = ['micromamba', 'mamba', 'conda'].flatMap((name) => installer.find([name]));
  if (conda === undefined) return cached();
  makePrivateFolder(cache, 'XDG_CACHE_HOME');
  return withLock(join(cache, 'lock'), installer.signal, async () => {
    if (cached() === undefined) {
      rmSync(prefix, { recursive: true, force: true });
      const command = [conda, 'create', '-q', '-y', '-p', prefix, ...CONDA_SPEC];
      if (await installer.install('MySQL 8.4', [command])) writeFileSync(marker, '');
    }
    return cached();
  });
}

async function fromSystemPackages(installer: Installer): Promise<Mysqld | undefined> {
  await installer.installPackages('a database server', PACKAGES);
  return installed(installer);
}

/** Undefined for anything but a server that runs and is new enough. */
function inspect(path: string): Mysqld | undefined {
  const { stdout = '' } = execaSync(path, ['--no-defaults', '--version'], { reject: false });
  const version = /\bVer (\d+)\.(\d+)/.exec(stdout);
  if (version === null) return undefined;
  const flavour = /Ver \S*MariaDB/.test(stdout) ? 'MariaDB' : 'MySQL';
  const [major, minor] = OLDEST[flavour];
  const newerBy = Number(version[1]) - major || Number(version[2]) - minor;
  return newerBy >= 0 ? { path, flavour } : undefined;
}
