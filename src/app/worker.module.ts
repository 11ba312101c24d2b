import { Module } from '@nestjs/common';
import { WorkersModule } from '../workers/workers.module.js';

/** The root of `ROLE=worker`. */
@Module({ imports: [WorkersModule] })
export class WorkerModule {}
