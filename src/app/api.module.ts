import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { BillingModule } from '../billing/billing.module.js';
import { CompatModule } from '../compat/compat.module.js';
import { CatalogController } from '../engines/catalog/catalog.controller.js';
import { CatalogModule } from '../engines/catalog/catalog.module.js';
import { RequestsModule } from '../requests/requests.module.js';
import { QueueController } from './monitoring/queue.controller.js';

/** The root of `ROLE=api`. */
@Module({
  imports: [AccountsModule, BillingModule, CatalogModule, RequestsModule, CompatModule],
  controllers: [CatalogController, QueueController],
})
export class ApiModule {}
