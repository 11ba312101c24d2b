import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '../../database/database.js';
import { Access } from '../../platform/http/access.js';
import { QueueReport, reportQueue } from './queue-report.js';

@ApiTags('Administration')
@Access('admin')
@Controller('v1/admin/queue')
export class QueueController {
  constructor(private readonly database: Database) {}

  @Get()
  @ApiOperation({ summary: 'Read the depth, oldest wait, live leases and settlement lag' })
  @ApiOkResponse({ type: QueueReport })
  report(): Promise<QueueReport> {
    return this.database.run(reportQueue);
  }
}
