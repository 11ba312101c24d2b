import { Module } from '@nestjs/common';
import { BillingModule } from '../billing/billing.module.js';
import { CatalogModule } from '../engines/catalog/catalog.module.js';
import { Admission } from './admission/admission.js';
import { Planner } from './admission/planner.js';
import { ClosingModule } from './closing/closing.module.js';
import { AdminRequestsController } from './http/admin-requests.controller.js';
import { RequestResponder } from './http/request-responder.js';
import { RequestsController } from './http/requests.controller.js';
import { RequestReader } from './reading/request-reader.js';
import { RequestsService } from './requests.service.js';
import { TextThreads } from './text-threads/text-threads.js';
import { FanIn } from './waiting/fan-in.js';
import { WaiterRegistry } from './waiting/waiter-registry.js';
import { ResultFiles } from './reading/result-file.js';
import { Uploads } from './uploads.js';

@Module({
  imports: [BillingModule, CatalogModule, ClosingModule],
  controllers: [RequestsController, AdminRequestsController],
  providers: [
    Admission,
    FanIn,
    Planner,
    RequestReader,
    RequestsService,
    RequestResponder,
    ResultFiles,
    TextThreads,
    Uploads,
    WaiterRegistry,
  ],
  exports: [RequestReader, RequestsService, ResultFiles, TextThreads, Uploads],
})
export class RequestsModule {}
