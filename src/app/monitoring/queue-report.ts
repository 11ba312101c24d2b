import { ApiProperty } from '@nestjs/swagger';
import type { Connection } from '../../database/connection.js';
import { measureQueues } from '../../segments/measure.js';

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

export async function reportQueue(db: Connection): Promise<QueueReport> {
  const engines = await measureQueues(db);
  return {
    depth: engines.reduce((sum, { depth }) => sum + depth, 0),
    oldestWaitMs: Math.max(0, ...engines.map(({ oldestWaitMs }) => oldestWaitMs)),
    liveLeases: engines.reduce((sum, { liveLeases }) => sum + liveLeases, 0),
    ...(await db.requests.settlementBacklog()),
    engines,
  };
}
