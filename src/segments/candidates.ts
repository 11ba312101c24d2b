import type { SelectQueryBuilder } from 'typeorm';
import type { Connection } from '../database/connection.js';
import { forceIndex } from '../database/typeorm-internals.js';
import { findPendingOfOthers } from './held-accounts.js';
import { SegmentGroup, type SegmentKey, segmentKey } from './segment-group.js';
import { Segment } from './segment.entity.js';

/** A segment that a claim has locked, and may lease. */
export interface Candidate extends SegmentKey {
  source: string;
  marks: string | null;
  note: string | null;
  terms: string | null;
  rejection: string | null;
  attempts: number;
  deferrals: number;
  batchLimit: number | null;
  leaseToken: string | null;
  /** Since its last write-back, if it has had one. */
  waitedMs?: string | null;
}

/** Locks the rows of `:engine` that it reads, and skips those that another claim has locked. */
export function selectCandidates(db: Connection): SelectQueryBuilder<Segment> {
  return db.manager
    .createQueryBuilder(Segment, 's')
    .select('s.requestId', 'requestId')
    .addSelect('s.index', 'index')
    .addSelect('s.source', 'source')
    .addSelect('s.marks', 'marks')
    .addSelect('s.note', 'note')
    .addSelect('s.terms', 'terms')
    .addSelect('s.errorMessage', 'rejection')
    .addSelect('s.attempts', 'attempts')
    .addSelect('s.deferrals', 'deferrals')
    .addSelect('s.batchLimit', 'batchLimit')
    .addSelect('s.leaseToken', 'leaseToken')
    .where('s.engine = :engine')
    .setLock('pessimistic_write')
    .setOnLocked('skip_locked');
}

/** By limit. Building the statement takes longer than sending it. */
const pendingSql = new Map<number, string>();

/**
 * Locks pending segments from the head of the queue. Only the limit stops the scan: the server
 * skips locked rows, those still being inserted too, without checking the end of a range.
 */
export async function lockPending(
  db: Connection,
  { engine, held = [] }: { engine: string; held?: string[] },
  limit: number,
): Promise<Candidate[]> {
  if (limit === 0) return [];
  if (held.length > 0) return lockPendingOfOthers(db, engine, held, limit);
  const sql = pendingSql.get(limit) ?? forceIndex('queue', selectPending(db, limit));
  pendingSql.set(limit, sql);
  return db.query(sql, { engine });
}

/** Another claim may have locked the first ones, and be frozen. So it reads on, in pages that double. */
async function lockPendingOfOthers(
  db: Connection,
  engine: string,
  held: string[],
  limit: number,
): Promise<Candidate[]> {
  // By key, since an admission between two pages moves a segment into the second.
  const locked = new Map<string, Candidate>();
  for (let offset = 0; locked.size < limit;) {
    const pageSize = Math.max(offset, limit);
    const keys = await findPendingOfOthers(db, engine, held, pageSize, offset);
    for (const row of await lockByKey(db, engine, keys, limit - locked.size))
      locked.set(segmentKey(row), row);
    if (keys.length < pageSize) break;
    offset += pageSize;
  }
  return [...locked.values()];
}

async function lockByKey(
  db: Connection,
  engine: string,
  keys: SegmentKey[],
  limit: number,
): Promise<Candidate[]> {
  if (keys.length === 0) return [];
  const group = new SegmentGroup(keys);
  const select = selectCandidates(db)
    .andWhere("s.status = 'pending'")
    .andWhere(group.keys())
    .limit(limit);
  return db.query(forceIndex('PRIMARY', select), { ...group.values, engine });
}

function selectPending(db: Connection, limit: number): SelectQueryBuilder<Segment> {
  return selectCandidates(db)
    .andWhere("s.status = 'pending'")
    .orderBy('s.leaseUntil')
    .addOrderBy('s.position')
    .limit(limit);
}
