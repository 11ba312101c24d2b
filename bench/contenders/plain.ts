// Fanfold's design with no batching: one claim and one commit for each segment, and a poll for
// each waiter. It has no keys and no billing.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPool, type Pool, type RowDataPacket } from 'mysql2/promise';
import type { Submit } from './peer-process.js';
import work from './work.js';

const WAITER_POLL_MS = 500;
const IDLE_POLL_MS = 50;
/** Enough for the server to flush many commits together. */
const CONNECTIONS = 32;

function connect(uri: string) {
  return createPool({ uri, connectionLimit: CONNECTIONS }).on('connection', (connection) =>
    connection.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED'),
  );
}

export async function startApi(url: string): Promise<Submit> {
  const pool = connect(url);
  await pool.query(`CREATE TABLE segments (
    id BIGINT AUTO_INCREMENT PRIMARY KEY,
    request_id CHAR(36) CHARACTER SET ascii NOT NULL,
    status ENUM('pending', 'processing', 'done') NOT NULL DEFAULT 'pending',
    source TEXT NOT NULL,
    params TEXT NOT NULL,
    result TEXT,
    lease_token CHAR(36) CHARACTER SET ascii,
    lease_until DATETIME(3),
    INDEX by_request (request_id),
    INDEX queue (status))`);

  return async ({ segments, params }) => {
    const id = randomUUID();
    const rows = segments.map((text) => [id, text, JSON.stringify(params)]);
    await pool.query('INSERT INTO segments (request_id, source, params) VALUES ?', [rows]);
    const mine = 'FROM segments WHERE request_id = ?';
    for (let unfinished = rows.length; unfinished > 0;) {
      await sleep(WAITER_POLL_MS);
      [[{ unfinished }]] = await pool.query<RowDataPacket[]>(
        `SELECT COUNT(*) - COUNT(result) AS unfinished ${mine}`,
        [id],
      );
    }
    const [done] = await pool.query<RowDataPacket[]>(`SELECT id, result ${mine} ORDER BY id`, [id]);
    void pool.query('DELETE FROM segments WHERE id IN (?)', [done.map((row) => row.id)]);
    return done.map(({ result }) => result);
  };
}

export function startWorker(url: string, slots: number) {
  const pool = connect(url);
  // One idle slot looks for work at a time, and a slot that finds some wakes two more.
  const idle: (() => void)[] = [];
  const wake = (count: number) => idle.splice(0, count).forEach((resume) => resume());
  setInterval(() => wake(1), IDLE_POLL_MS);

  const runSlot = async () => {
    for (;;) {
      const token = randomUUID();
      const segment = await claim(pool, token);
      if (segment === undefined) {
        await new Promise<void>((resume) => idle.push(resume));
        continue;
      }
      wake(2);
      const { text } = await work({ text: segment.source, params: JSON.parse(segment.params) });
      await pool.query(
        "UPDATE segments SET status = 'done', result = ? WHERE id = ? AND lease_token = ?",
        [text, segment.id, token],
      );
    }
  };
  for (let slot = 0; slot < slots; slot++) void runSlot();
}

async function claim(pool: Pool, token: string) {
  const connection = await pool.getConnection();
  await connection.beginTransaction();
  const [[segment]] = await connection.query<RowDataPacket[]>(
    `SELECT id, source, params FROM segments FORCE INDEX (queue)
     WHERE status = 'pending' ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED`,
  );
  if (segment !== undefined) {
    await connection.query(
      `UPDATE segments SET status = 'processing', lease_token = ?,
         lease_until = NOW(3) + INTERVAL 10 SECOND WHERE id = ?`,
      [token, segment.id],
    );
  }
  await connection.commit();
  connection.release();
  return segment;
}
