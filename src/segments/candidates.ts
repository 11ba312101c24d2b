import type { SelectQueryBuilder } from 'typeorm';
import type { Connection } from '../database/connection.js';
import { Segment } from '../database/entities/segment.entity.js';
import { forceIndex } from '../database/sql.js';
import type { SegmentKey } from './segment-group.js';

/** A segment that a claim has locked, and may lease. */
export interface Candidate extends SegmentKey {
  source: string;
  marks: string | null;
  note: string | null;
  terms: string | null;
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
  engine: string,
  limit: number,
): Promise<Candidate[]> {
  if (limit === 0) return [];
  const sql = pendingSql.get(limit) ?? forceIndex('queue', selectPending(db, limit));
  pendingSql.set(limit, sql);
  return db.query(sql, { engine });
}

function selectPending(db: Connection, limit: number): SelectQueryBuilder<Segment> {
  return selectCandidates(db)
    .andWhere("s.status = 'pending'")
    .orderBy('s.leaseUntil')
    .addOrderBy('s.position')
    .limit(limit);
}
