import { Module } from '@nestjs/common';
import { BillingModule } from '../billing/billing.module.js';
import { SchemaChecker } from '../engines/answers/schema-checker.js';
import { CatalogModule } from '../engines/catalog/catalog.module.js';
import { GlossariesModule } from '../glossaries/glossaries.module.js';
import { MemoryModule } from '../memory/memory.module.js';
import { Admission } from './admission/admission.js';
import { Planner } from './admission/planner.js';
import { Preflights } from './admission/preflight.js';
import { QuotaRefusals } from './admission/quota-refusals.js';
import { TaskPreparer } from './admission/task-preparer.js';
import { ClosingModule } from './closing/closing.module.js';
import { ContinuationsModule } from './continuations/continuations.module.js';
import { EstimatesController } from './estimates/estimates.controller.js';
import { Estimator } from './estimates/estimator.js';
import { ResultFiles } from './files/result-file.js';
import { Uploads } from './files/uploads.js';
import { AdminRequestsController } from './http/admin-requests.controller.js';
import { RequestResponder } from './http/request-responder.js';
import { RequestsController } from './http/requests.controller.js';
import { RequestReader } from './reading/request-reader.js';
import { RequestsService } from './requests.service.js';
import { FanIn } from './waiting/fan-in.js';
import { WaiterRegistry } from './waiting/waiter-registry.js';

@Module({
  imports: [
    BillingModule,
    CatalogModule,
    ClosingModule,
    ContinuationsModule,
    GlossariesModule,
    MemoryModule,
  ],
  controllers: [RequestsController, AdminRequestsController, EstimatesController],
  providers: [
    Admission,
    Estimator,
    FanIn,
    Planner,
    Preflights,
    QuotaRefusals,
    RequestReader,
    RequestsService,
    RequestResponder,
    ResultFiles,
    SchemaChecker,
    TaskPreparer,
    Uploads,
    WaiterRegistry,
  ],
  exports: [RequestReader, RequestsService, ResultFiles, Uploads],
})
export class RequestsModule {}
