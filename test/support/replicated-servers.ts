import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { Installer } from '../../src/cli/local/installer.js';
import { provideMysqld } from '../../src/cli/local/mysqld.js';
import { DatabaseProxy, type Outage } from './proxy.js';
import { TestServer } from './server.js';
import { until } from './until.js';

const CATCH_UP_S = 120;
const CLIENTS = "db IS NOT NULL AND host LIKE '127.0.0.1:%'";
const REPLICAS = "command LIKE 'Binlog Dump%'";
const ARGS = ['--log-bin=binlog', '--relay-log=relay', '--binlog-format=ROW', '--sync-binlog=1'];

/** Either server may be the source. One that has no replica commits without waiting for one. */
const DIALECTS = {
  MySQL: {
    args: [
      '--gtid-mode=ON',
      '--enforce-gtid-consistency=ON',
      '--plugin-load-add=semisync_source.so;semisync_replica.so',
      '--loose-rpl-semi-sync-source-enabled=ON',
      '--loose-rpl-semi-sync-source-wait-point=AFTER_SYNC',
      '--loose-rpl-semi-sync-source-wait-no-replica=OFF',
      '--loose-rpl-semi-sync-replica-enabled=ON',
    ],
    position: 'SELECT @@gtid_executed AS position',
    reached: `SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ${CATCH_UP_S}) = 0 AS reached`,
    follow: ({ port, username, password }: URL) => [
      `CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = ${port},
         SOURCE_USER = '${username}', SOURCE_PASSWORD = '${password}', GET_SOURCE_PUBLIC_KEY = 1,
         SOURCE_AUTO_POSITION = 1, SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 1000`,
    ],
  },
  MariaDB: {
    args: [
      '--log-slave-updates',
      '--rpl-semi-sync-master-enabled=ON',
      '--rpl-semi-sync-master-wait-point=AFTER_SYNC',
      '--rpl-semi-sync-master-wait-no-slave=OFF',
      '--rpl-semi-sync-slave-enabled=ON',
    ],
    position: 'SELECT @@gtid_binlog_pos AS position',
    reached: `SELECT MASTER_GTID_WAIT(?, ${CATCH_UP_S}) = 0 AS reached`,
    follow: ({ port, username, password }: URL) => [
      'SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos',
      `CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = ${port},
         MASTER_USER = '${username}', MASTER_PASSWORD = '${password}',
         MASTER_USE_GTID = slave_pos, MASTER_CONNECT_RETRY = 1`,
    ],
  },
};

/** A source and its semi-synchronous replica, behind a proxy that leads to the source. */
export class ReplicatedServers {
  source!: TestServer;
  replica!: TestServer;
  readonly proxy = new DatabaseProxy();
  #dialect!: (typeof DIALECTS)['MySQL'];

  /** Through the proxy, so it stays the same over failovers. */
  get url() {
    return this.proxy.url;
  }

  async start() {
    const mysqld = await provideMysqld(new Installer(process.env));
    this.#dialect = DIALECTS[mysqld.flavour];
    // A replica stores at most 32 characters of its source's password.
    const password = randomBytes(16).toString('hex');
    [this.source, this.replica] = [1, 2].map((id) => {
      const args = [...ARGS, ...this.#dialect.args, `--server-id=${id}`];
      return TestServer.withPassword(password, { mysqld, args });
    });
    await Promise.all([this.source.start(), this.replica.start()]);
    await this.#follow();
    await this.proxy.start(this.source.url);
    return this;
  }

  /**
   * Cuts the source off from its clients, and promotes the replica after at least `outageMs`.
   * Resolves at the switch. The replica first applies all that the source has committed, so the old
   * source can be the next replica without being rebuilt.
   */
  async failOver(outage: Outage, outageMs = 0) {
    this.proxy.loseServer(outage);
    // A session that has lost its client may still be about to commit.
    await Promise.all([sleep(outageMs), this.#endSessions(CLIENTS).then(() => this.catchUp())]);
    await query(this.replica, 'STOP REPLICA');
    await query(this.replica, 'RESET REPLICA ALL');
    // Or the old source would wait for this replica to acknowledge its next commit.
    await this.#endSessions(REPLICAS);
    [this.source, this.replica] = [this.replica, this.source];
    await this.#follow();
    this.proxy.switchTo(this.source.url);
  }

  /** Resolves once the replica has applied all that the source has committed so far. */
  async catchUp() {
    const [{ position }] = await query(this.source, this.#dialect.position);
    const [{ reached }] = await query(this.replica, this.#dialect.reached, [position]);
    if (!Number(reached)) throw new Error(`The replica is stuck:\n${this.replica.readLog()}`);
  }

  async remove() {
    await Promise.all([this.proxy.stop(), this.source?.remove(), this.replica?.remove()]);
  }

  async #follow() {
    for (const sql of [...this.#dialect.follow(new URL(this.source.url)), 'START REPLICA']) {
      await query(this.replica, sql);
    }
  }

  #endSessions(which: string) {
    return until(async () => {
      const sessions = await query(
        this.source,
        `SELECT id FROM information_schema.processlist
         WHERE ${which} AND id <> CONNECTION_ID()`,
      );
      // A session may end by itself first.
      await Promise.allSettled(sessions.map(({ id }) => query(this.source, 'KILL ?', [id])));
      return sessions.length === 0;
    });
  }
}

async function query(server: TestServer, sql: string, parameters?: unknown[]) {
  const connection = await createConnection({
    uri: new URL('/', server.url).href,
    allowPublicKeyRetrieval: true,
  });
  try {
    return (await connection.query<RowDataPacket[]>(sql, parameters))[0];
  } finally {
    await connection.end();
  }
}
