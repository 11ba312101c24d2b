import { Controller, Get, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiProduces, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { collectDefaultMetrics, register } from 'prom-client';
import { bearerOf, matchesToken } from '../../accounts/secrets.js';
import { Database } from '../../database/database.js';
import { DomainError } from '../../platform/errors.js';
import { Access } from '../../platform/http/access.js';
import { metrics } from '../../platform/metrics.js';
import { Settings } from '../../platform/settings/settings.js';
import { type QueueReport, reportQueue } from './queue-report.js';

// Measuring the event loop's lag wakes the process; ten times a second is enough.
collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 });

/** Checks its own tokens, since it also runs in the roles that have no guard. */
@ApiTags('Administration')
@Access('open')
@ApiBearerAuth('admin')
@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Read the metrics for Prometheus; METRICS_TOKEN opens this too' })
  @ApiProduces('text/plain')
  async scrape(@Res() response: Response): Promise<void> {
    const { adminToken, metricsToken } = this.settings;
    if (![adminToken, metricsToken].some((token) => matchesToken(bearerOf(response.req), token))) {
      throw new DomainError('unauthorized', 'Send "Authorization: Bearer <METRICS_TOKEN>".');
    }
    // The process's own figures matter most when the database is away.
    showQueue(await this.database.run(reportQueue).catch(() => undefined));
    response.type(register.contentType).send(await register.metrics());
  }
}

function showQueue(report: QueueReport | undefined): void {
  for (const gauge of [metrics.queueDepth, metrics.oldestWait, metrics.liveLeases]) gauge.reset();
  for (const { engine, depth, oldestWaitMs, liveLeases } of report?.engines ?? []) {
    metrics.queueDepth.set({ engine }, depth);
    metrics.oldestWait.set({ engine }, oldestWaitMs / 1000);
    metrics.liveLeases.set({ engine }, liveLeases);
  }
  metrics.settlementLag.set((report?.settlementLagMs ?? NaN) / 1000);
  metrics.failedSettlements.set(report?.failedSettlements ?? NaN);
}
