import { ApiProperty } from '@nestjs/swagger';
import type { EntityManager } from 'typeorm';
import { NOW } from '../../database/clock.js';
import { HAS_LIVE_LEASE } from '../../segments/lease.js';

class Load {
  @ApiProperty({ description: 'Segments that wait for a worker.' })
  depth!: number;

  @ApiProperty({ description: 'The age of the oldest request that has such a segment.' })
  oldestWaitMs!: number;

  @ApiProperty({ description: 'Segments being worked on.' })
  liveLeases!: number;
}

class EngineLoad extends Load {
  @ApiProperty() engine!: string;
}

export class QueueReport extends Load {
  @ApiProperty({ description: 'How long the oldest unsettled request is past its retention.' })
  settlementLagMs!: number;

  @ApiProperty({ description: 'Requests that could not be settled.' })
  failedSettlements!: number;

  @ApiProperty({ type: [EngineLoad] })
  engines!: EngineLoad[];
}

const msSince = (time: string): string => `TIMESTAMPDIFF(MICROSECOND, ${time}, ${NOW}) DIV 1000`;
const countOf = (condition: string): string =>
  `(SELECT COUNT(*) FROM segments s FORCE INDEX (queue) WHERE s.engine = e.name AND ${condition})`;

/** Takes no locks. It reads a request's segments from the end, where those that wait are. */
export async function reportQueue(db: EntityManager): Promise<QueueReport> {
  const rows = await db.query<Record<keyof EngineLoad, string>[]>(
    `SELECT e.name AS engine,
       ${countOf("s.status = 'pending'")} + ${countOf(`s.status = 'processing' AND NOT ${HAS_LIVE_LEASE}`)} AS depth,
       ${countOf(`s.status = 'processing' AND ${HAS_LIVE_LEASE}`)} AS liveLeases,
       (SELECT ${msSince('MIN(r.created_at)')} FROM requests r FORCE INDEX (unswept)
        WHERE r.swept = 0 AND r.status = 'active' AND r.engine = e.name AND (
          SELECT s.index_no FROM segments s FORCE INDEX (PRIMARY)
          WHERE s.request_id = r.id AND s.status IN ('pending', 'processing') AND NOT ${HAS_LIVE_LEASE}
          ORDER BY s.request_id DESC, s.index_no DESC LIMIT 1) IS NOT NULL) AS oldestWaitMs
     FROM engines e ORDER BY e.position, e.name`,
  );
  const engines = rows.map((row) => ({
    engine: row.engine,
    depth: Number(row.depth),
    oldestWaitMs: Number(row.oldestWaitMs),
    liveLeases: Number(row.liveLeases),
  }));
  // A settlement that was put off lies a few seconds ahead.
  const [overdue] = await db.query<[{ lag_ms: string | null; failed: string }]>(
    `SELECT ${msSince('MIN(expires_at)')} AS lag_ms, COUNT(settle_error) AS failed
     FROM requests FORCE INDEX (to_settle)
     WHERE settle_at <= ${NOW} + INTERVAL 10 SECOND AND expires_at <= ${NOW}`,
  );
  return {
    depth: engines.reduce((sum, { depth }) => sum + depth, 0),
    oldestWaitMs: Math.max(0, ...engines.map(({ oldestWaitMs }) => oldestWaitMs)),
    liveLeases: engines.reduce((sum, { liveLeases }) => sum + liveLeases, 0),
    settlementLagMs: Number(overdue.lag_ms),
    failedSettlements: Number(overdue.failed),
    engines,
  };
}
