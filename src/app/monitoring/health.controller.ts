import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '../../database/database.js';
import { DomainError } from '../../platform/errors.js';
import { Access } from '../../platform/http/access.js';
import { Shutdown } from '../../platform/shutdown.js';

const OK = { status: 'ok' };

@ApiTags('Health')
@Access('open')
@ApiOkResponse({ example: OK })
@Controller('health')
export class HealthController {
  constructor(
    private readonly database: Database,
    private readonly shutdown: Shutdown,
  ) {}

  @Get('live')
  @ApiOperation({ summary: 'Whether the process runs, with or without its database' })
  live(): typeof OK {
    return OK;
  }

  @Get('ready')
  @ApiOperation({ summary: 'Whether the process can take work' })
  async ready(): Promise<typeof OK> {
    if (this.shutdown.stopping)
      throw new DomainError('unavailable', 'This process is shutting down.');
    await this.database.run((db) => db.engines.assertWritable());
    return OK;
  }
}
