import type { Database } from '../database/database.js';

/** Few enough that a chunk holds its locks for tens of milliseconds. */
const CHUNK = 1000;

/**
 * Takes a closed request's waiting segments out of the line, so that claims need not read past
 * them. Walks `by_request`. It waits for a claim that holds some, and leaves leased ones alone.
 */
export async function dropWaiting(database: Database, id: string, total: number): Promise<void> {
  for (let first = 0; first < total; first += CHUNK) {
    await database.query(
      `UPDATE segments FORCE INDEX (by_request) SET status = 'dropped', lease_until = NULL
       WHERE request_id = ? AND index_no >= ? AND index_no < ?
         AND status IN ('pending', 'processing') AND lease_token IS NULL`,
      [id, first, first + CHUNK],
    );
  }
}
