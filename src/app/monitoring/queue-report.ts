import { ApiProperty } from '@nestjs/swagger';
import type { Connection } from '../../database/connection.js';
import { measureQueues } from '../../segments/measure.js';

class Load {
  @ApiProperty({ description: 'Segments that wait for a worker.' })
  depth!: number;

  @ApiProperty({ description: 'The age of the oldest request that has such a segment.' })
  oldestWaitMs!: number;

  @ApiProperty({ description: 'The largest share of its deadline that such a request has used.' })
  deadlineUsed!: number;

  @ApiProperty({ description: 'Segments being worked on.' })
  liveLeases!: number;
}

class LastError {
  @ApiProperty() code!: string;
  @ApiProperty({ type: Number, nullable: true, description: "Of the upstream's reply." }) status!:
    number | null;
  @ApiProperty() at!: Date;
}

class EngineLoad extends Load {
  @ApiProperty() engine!: string;
  @ApiProperty({ description: 'Processes that serve it now.' }) workers!: number;
  @ApiProperty() slots!: number;

  @ApiProperty({ type: Date, nullable: true, description: "A worker's last report, kept an hour." })
  lastSeenAt!: Date | null;

  @ApiProperty({ type: Date, nullable: true }) pausedUntil!: Date | null;
  @ApiProperty({ type: LastError, nullable: true }) lastError!: LastError | null;
}

export class QueueReport extends Load {
  @ApiProperty({ description: 'How long the oldest unsettled request is past its retention.' })
  settlementLagMs!: number;

  @ApiProperty({ description: 'Requests that could not be settled.' })
  failedSettlements!: number;

  @ApiProperty({ type: [EngineLoad] })
  engines!: EngineLoad[];
}

const NO_FLEET = { workers: 0, slots: 0, lastSeenAt: null, pausedUntil: null, lastError: null };

export async function reportQueue(db: Connection): Promise<QueueReport> {
  const fleets = await db.workers.fleets();
  const engines = (await measureQueues(db)).map((load) => ({
    ...load,
    ...(fleets.find(({ engine }) => engine === load.engine) ?? NO_FLEET),
  }));
  return {
    depth: engines.reduce((sum, { depth }) => sum + depth, 0),
    oldestWaitMs: Math.max(0, ...engines.map(({ oldestWaitMs }) => oldestWaitMs)),
    deadlineUsed: Math.max(0, ...engines.map(({ deadlineUsed }) => deadlineUsed)),
    liveLeases: engines.reduce((sum, { liveLeases }) => sum + liveLeases, 0),
    ...(await db.requests.settlementBacklog()),
    engines,
  };
}
