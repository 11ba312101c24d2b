import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../../platform/settings/env.js';
import { isRoot } from './installer.js';
import type { Mysqld } from './mysqld.js';

// Every command runs in the data folder and names paths relative to it: the server splits some
// paths at colons.
const PATHS = ['--datadir=./', '--tmpdir=../tmp'];

const OPTIONS = [
  '--bind-address=127.0.0.1',
  // No Unix socket: its path may have only about 100 bytes.
  '--socket=',
  '--pid-file=mysqld.pid',
  '--skip-name-resolve',
  // The binlog would keep users' text after settlement.
  '--skip-log-bin',
  '--innodb-flush-log-at-trx-commit=1',
  '--innodb-buffer-pool-size=512M',
  '--character-set-server=utf8mb4',
  // Off, as in MariaDB: it costs memory, and some CPU on every row.
  '--performance-schema=OFF',
  '--max-connections=500',
  '--max-allowed-packet=64M',
];

const FLAVOUR_OPTIONS = {
  MySQL: ['--loose-mysqlx=OFF', '--secure-file-priv=NULL', '--loose-innodb-redo-log-capacity=256M'],
  MariaDB: ['--innodb-log-file-size=256M'],
};

/** Fills an empty data folder. It opens no port. */
export function initialiseCommand({ path, flavour }: Mysqld): string[] {
  const command = [...server(path), ...FLAVOUR_OPTIONS[flavour]];
  if (flavour === 'MySQL') return [...command, '--initialize'];

  // mariadb-install-db does the same, but needs client programs that the server's package lacks.
  const sql = `echo 'CREATE DATABASE mysql;'; echo 'USE mysql;'; cat "$1" "$2"`;
  const feed = `{ ${sql}; } | { shift 2; "$@"; }`;
  const scripts = ['system', 'performance'].map((kind) => mariadbTables(path, kind));
  return ['/bin/sh', '-c', feed, 'sh', ...scripts, ...command, '--bootstrap'];
}

function mariadbTables(mariadbd: string, kind: string): string {
  const share = join(dirname(realpathSync(mariadbd)), '..', 'share');
  const script = ['mariadb', 'mysql', '.']
    .flatMap((folder) => ['mariadb', 'mysql'].map((name) => join(share, folder, name)))
    .map((start) => `${start}_${kind}_tables.sql`)
    .find(existsSync);
  if (script !== undefined) return script;
  throw new SetupError(
    `MariaDB's ${kind}_tables.sql is not under ${share}. Install MariaDB again.`,
  );
}

/** The server runs `initFile` before it accepts a connection. */
export function serveCommand({ path, flavour }: Mysqld, port: number, initFile: string): string[] {
  const own = [`--port=${port}`, `--init-file=${initFile}`];
  return [...server(path), ...OPTIONS, ...FLAVOUR_OPTIONS[flavour], ...own];
}

/** Makes `fanfold` the only account that can log in. It runs at every start. */
export function accountSql(password: string): string {
  const user = `'fanfold'@'127.0.0.1'`;
  return `CREATE DATABASE IF NOT EXISTS fanfold CHARACTER SET utf8mb4;
CREATE USER IF NOT EXISTS ${user} IDENTIFIED BY '${password}';
ALTER USER ${user} IDENTIFIED BY '${password}';
GRANT ALL ON *.* TO ${user} WITH GRANT OPTION;
DROP USER IF EXISTS 'root'@'localhost';
`;
}

function server(path: string): string[] {
  return [path, '--no-defaults', ...PATHS, ...(isRoot() ? ['--user=root'] : [])];
}
