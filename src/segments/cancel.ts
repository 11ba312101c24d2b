import { batchesOf } from '../database/batches.js';
import type { Database } from '../database/database.js';

const WAITING = "status IN ('pending', 'processing') AND lease_token IS NULL";

/**
 * Takes a closed request's waiting segments out of the line, so that claims need not read past
 * them. It locks by key, a chunk at a time: a range would also lock the next request's first row.
 */
export async function dropWaiting(database: Database, requestId: string): Promise<void> {
  const waiting = await database.query<{ index_no: number }[]>(
    `SELECT index_no FROM segments FORCE INDEX (PRIMARY) WHERE request_id = ? AND ${WAITING}`,
    [requestId],
  );
  for (const chunk of batchesOf(waiting, () => 0)) {
    await database.query(
      `UPDATE segments FORCE INDEX (PRIMARY) SET status = 'dropped', lease_until = NULL
       WHERE request_id = ? AND index_no IN (?) AND ${WAITING}`,
      [requestId, chunk.map((row) => row.index_no)],
    );
  }
}
