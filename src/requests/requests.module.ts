import { Module } from '@nestjs/common';
import { BillingModule } from '../billing/billing.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { Admission } from './admission/admission.js';
import { Planner } from './admission/planner.js';
import { TextThreads } from './text-threads/text-threads.js';
import { ClosingModule } from './closing/closing.module.js';
import { Deliveries } from './deliveries.js';
import { AdminRequestsController } from './http/admin-requests.controller.js';
import { RequestsController } from './http/requests.controller.js';
import { SubmissionReader } from './http/submission-reader.js';
import { RequestReader } from './reading/request-reader.js';
import { Requests } from './requests.js';
import { FanIn } from './waiting/fan-in.js';
import { WaitingRoom } from './waiting/waiting-room.js';

@Module({
  imports: [BillingModule, CatalogModule, ClosingModule],
  controllers: [RequestsController, AdminRequestsController],
  providers: [
    Admission,
    Deliveries,
    FanIn,
    Planner,
    RequestReader,
    Requests,
    SubmissionReader,
    TextThreads,
    WaitingRoom,
  ],
  exports: [Deliveries, Requests, TextThreads],
})
export class RequestsModule {}
