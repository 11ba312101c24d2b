import { batchesOf } from '../database/batches.js';
import type { Database } from '../database/database.js';

const WAITING = "status IN ('pending', 'processing') AND lease_token IS NULL";

/**
 * Takes a closed request's waiting segments out of the line, so that claims need not read past
 * them. It locks by id, a chunk at a time: a range would also lock the next request's first row.
 */
export async function dropWaiting(database: Database, requestId: string): Promise<void> {
  const waiting = await database.query<{ id: string }[]>(
    `SELECT id FROM segments FORCE INDEX (by_request) WHERE request_id = ? AND ${WAITING}`,
    [requestId],
  );
  for (const chunk of batchesOf(waiting, () => 0)) {
    await database.query(
      `UPDATE segments FORCE INDEX (PRIMARY) SET status = 'dropped', lease_until = NULL
       WHERE id IN (?) AND ${WAITING}`,
      [chunk.map(({ id }) => BigInt(id))],
    );
  }
}
