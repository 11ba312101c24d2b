import { randomBytes } from 'node:crypto';
import { type Connection, createConnection, type RowDataPacket } from 'mysql2/promise';

/** A database of its own on the test server. */
export class TestDatabase {
  name!: string;
  url!: string;
  #sessions: Connection[] = [];

  static async create(serverUrl = process.env.TEST_DATABASE_URL) {
    if (!serverUrl) throw new Error('TEST_DATABASE_URL is not set. Run the tests with "npm test".');
    const database = new TestDatabase();
    const url = new URL(serverUrl);
    database.name = `fanfold_test_${randomBytes(6).toString('hex')}`;
    await once(url.href, `CREATE DATABASE ${database.name}`);
    url.pathname = database.name;
    database.url = url.href;
    return database;
  }

  /** On a new connection each time, so that it works across restarts of the server. */
  query(sql: string, parameters?: unknown[]) {
    return once(this.url, sql, parameters);
  }

  async count(from: string, parameters?: unknown[]): Promise<number> {
    const [{ n }] = await this.query(`SELECT COUNT(*) AS n FROM ${from}`, parameters);
    return n;
  }

  /** An open transaction, to hold locks with. */
  async begin() {
    const connection = await connect(this.url);
    this.#sessions.push(connection);
    await connection.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');
    await connection.beginTransaction();
    return {
      query: async (sql: string, parameters?: unknown[]) =>
        (await connection.query<RowDataPacket[]>(sql, parameters))[0],
      commit: () => connection.commit(),
      rollback: () => connection.rollback(),
    };
  }

  /** How many statements that match a LIKE pattern are running here now. */
  running(pattern: string) {
    return this.count(
      'information_schema.processlist WHERE db = ? AND id <> CONNECTION_ID() AND info LIKE ?',
      [this.name, pattern],
    );
  }

  async drop() {
    for (const connection of this.#sessions) connection.destroy();
    await this.query(`DROP DATABASE ${this.name}`);
  }
}

async function connect(url: string) {
  const [uri, search = ''] = url.split('?');
  const ssl = /ssl-/.test(search) && !/DISABLED/i.test(search) && { rejectUnauthorized: false };
  const connection = await createConnection({
    uri,
    timezone: 'Z',
    allowPublicKeyRetrieval: true,
    ...(ssl && { ssl }),
  });
  return connection.on('error', () => undefined);
}

async function once(url: string, sql: string, parameters?: unknown[]) {
  const connection = await connect(url);
  try {
    return (await connection.query<RowDataPacket[]>(sql, parameters))[0];
  } finally {
    await connection.end();
  }
}
