import type { Connection } from '../database/connection.js';
import { fromNow, NOW } from '../database/sql.js';
import { type Lease, SegmentGroup } from './segment-group.js';

export type Outcome =
  | { kind: 'done'; result: string; characters: number }
  | { kind: 'failed'; code: string; message: string }
  /**
   * Back to the queue. `refund` gives the attempt back, when the fault was not the segment's.
   * `deferred` counts one more time that the engine turned the segment away.
   */
  | { kind: 'retry'; delayMs: number; refund: boolean; deferred?: boolean };

export interface WriteBack extends Lease {
  outcome: Outcome;
}

const STATE_AFTER = { done: 'done', failed: 'failed', retry: 'processing' };

/**
 * Stores outcomes in one statement, and returns how many passed the fence. The others came from
 * leases that were taken over or settled, and are dropped: a segment has one accepted result.
 */
export function writeBack(db: Connection, writeBacks: WriteBack[]): Promise<number> {
  const group = new SegmentGroup(writeBacks);
  const field = (valueOf: (outcome: Outcome) => unknown): string =>
    group.each(({ outcome }) => valueOf(outcome));
  return db.execute(
    `UPDATE segments FORCE INDEX (PRIMARY) SET
       status = ${field((o) => STATE_AFTER[o.kind])},
       result = ${field((o) => (o.kind === 'done' ? o.result : null))},
       output_characters = ${field((o) => (o.kind === 'done' ? o.characters : 0))},
       error_code = ${field((o) => (o.kind === 'failed' ? o.code : null))},
       error_message = ${field((o) => (o.kind === 'failed' ? o.message : null))},
       attempts = attempts - ${field((o) => (o.kind === 'retry' && o.refund ? 1 : 0))},
       deferrals = deferrals + ${field((o) => (o.kind === 'retry' && o.deferred ? 1 : 0))},
       lease_until = ${fromNow(field((o) => (o.kind === 'retry' ? Math.ceil(o.delayMs) : null)))},
       lease_token = NULL, finished_at = ${NOW}
     WHERE ${group.fence()}`,
    group.values,
  );
}
