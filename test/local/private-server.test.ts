import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { PrivateServer } from '../../src/cli/local/private-server.js';
import { readRecord } from '../../src/cli/local/server-record.js';
import { until } from '../support/until.js';
import { isRunning, newFolder, occupy, query, removeFoldersAfterAll, script } from './support.js';

// Far longer than a socket's path may be.
const folder = join(newFolder(), `it's a $folder: ñ`, 'x'.repeat(150));
const server = new PrivateServer(folder);

afterAll(() => server.stop('SIGKILL'));
removeFoldersAfterAll();

const startElsewhere = () =>
  script(`const { PrivateServer } = await load('private-server');
    await new PrivateServer(${JSON.stringify(folder)}).start();
    console.log('started');`);

test('recovers from a kill -9 during the first initialisation', async () => {
  const owner = startElsewhere();
  await until(() => existsSync(join(folder, 'data.draft', 'ibdata1')));
  const initialiser = server.pid;
  owner.child.kill('SIGKILL');
  await until(() => !isRunning(initialiser));

  await server.start();
  expect(await query(server.url, 'SELECT DATABASE() AS name')).toEqual([{ name: 'fanfold' }]);
});

test('is durable, keeps no binlog, takes emoji and listens on loopback alone', async () => {
  await server.start();
  const rows = await query(server.url, 'SHOW GLOBAL VARIABLES');
  const variables = Object.fromEntries(rows.map((row) => [row.Variable_name, row.Value]));
  expect(variables).toMatchObject({
    innodb_flush_log_at_trx_commit: '1',
    innodb_doublewrite: 'ON',
    log_bin: 'OFF',
    character_set_database: 'utf8mb4',
    bind_address: '127.0.0.1',
    socket: '',
    max_connections: '500',
  });
  expect(variables).not.toHaveProperty('mysqlx_port');
});

test('lets nobody in without the password, which only its owner can read', async () => {
  await server.start();
  const accounts = await query(server.url, 'SELECT user AS name FROM mysql.user');
  // The others are the server's own, locked accounts.
  expect(accounts.filter(({ name }) => !/^(mysql|mariadb)\./.test(name))).toEqual([
    { name: 'fanfold' },
  ]);
  for (const user of ['root', 'fanfold']) {
    const url = `mysql://${user}@${new URL(server.url).host}/`;
    await expect(query(url, 'SELECT 1')).rejects.toThrow();
  }
  for (const name of ['.', 'data', 'server.json', 'account.sql', 'server.log']) {
    expect([name, statSync(join(folder, name)).mode & 0o077]).toEqual([name, 0]);
  }
});

test('comes back from a kill -9 with its address, its commits and new arguments', async () => {
  await server.start();
  const { url, pid } = server;
  await query(url, `CREATE TABLE kept AS SELECT 'yes' AS kept`);
  process.kill(pid, 'SIGKILL');
  await until(() => !isRunning(pid));

  await new PrivateServer(folder, { args: ['--log-bin', '--binlog-format=STATEMENT'] }).start();
  const rows = await query(url, 'SELECT kept, @@log_bin AS log, @@binlog_format AS f FROM kept');
  expect(rows).toEqual([{ kept: 'yes', log: 1, f: 'STATEMENT' }]);
});

test('moves to another port when its own is taken, and dies with its owner', async () => {
  await server.stop();
  const { port } = new URL(server.url);
  const squatter = await occupy(Number(port));
  const owner = startElsewhere();
  await owner.prints(/started/);
  squatter.close();
  expect(new URL(server.url).port).not.toBe(port);

  owner.child.kill('SIGKILL');
  await until(() => !server.running);
});

test("quotes the server's log when it cannot start", async () => {
  await server.stop();
  const start = new PrivateServer(folder, { args: ['--no-such-option'] }).start();
  await expect(start).rejects.toThrow(/stopped while starting.*no-such-option/s);
});

test("refuses to run one flavour of server on the other's data", async () => {
  await server.stop();
  const { path, flavour } = readRecord(folder).mysqld;
  const mysqld = { path, flavour: flavour === 'MySQL' ? 'MariaDB' : 'MySQL' };
  await expect(new PrivateServer(folder, { mysqld }).start()).rejects.toThrow(
    `Set MYSQLD_PATH to a ${flavour} server`,
  );
});
