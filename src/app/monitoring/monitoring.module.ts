import { Module } from '@nestjs/common';
import { HealthController } from './health.controller.js';
import { MetricsController } from './metrics.controller.js';
import { QueueController } from './queue.controller.js';

/** For every role. */
@Module({ controllers: [HealthController, MetricsController] })
export class MonitoringModule {}

/** For the API role. */
@Module({ controllers: [QueueController] })
export class QueueReportModule {}
