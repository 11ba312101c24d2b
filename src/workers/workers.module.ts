import { Module } from '@nestjs/common';
import { SchemaChecker } from '../engines/answers/schema-checker.js';
import { CatalogModule } from '../engines/catalog/catalog.module.js';
import { openEngines } from '../engines/open-engines.js';
import { Settings } from '../platform/settings/settings.js';
import { ClosingModule } from '../requests/closing/closing.module.js';
import { SegmentsModule } from '../segments/segments.module.js';
import { AnswerChecker } from './answer-checker.js';
import { CallBudget } from './call-budget.js';
import { LeaseKeeper } from './lease-keeper.js';
import { OverheadMeter } from './overhead-meter.js';
import { SegmentRunner } from './segment-runner.js';
import { UpstreamMeter } from './upstream-meter.js';
import { OPEN_ENGINES, WorkerRunner } from './worker-runner.js';
import { ChargedWriteBacks, PlainWriteBacks } from './write-backs.js';

/** The root of `ROLE=worker`. */
@Module({
  imports: [CatalogModule, ClosingModule, SegmentsModule],
  providers: [
    {
      provide: OPEN_ENGINES,
      inject: [Settings],
      useFactory: ({ env }: Settings) => openEngines(env),
    },
    AnswerChecker,
    CallBudget,
    ChargedWriteBacks,
    LeaseKeeper,
    OverheadMeter,
    SchemaChecker,
    SegmentRunner,
    UpstreamMeter,
    WorkerRunner,
    PlainWriteBacks,
  ],
})
export class WorkersModule {}
