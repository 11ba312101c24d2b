import { Module } from '@nestjs/common';
import { LedgerController } from './ledger/ledger.controller.js';
import { LedgerService } from './ledger/ledger.service.js';
import { PricesController } from './prices/prices.controller.js';
import { PricesService } from './prices/prices.service.js';
import { SettlementBatch } from './settlement/settlement-batch.js';
import { UsageController } from './usage/usage.controller.js';
import { UsageService } from './usage/usage.service.js';

/** For the API role. */
@Module({
  controllers: [UsageController, LedgerController, PricesController],
  providers: [LedgerService, PricesService, UsageService],
  exports: [LedgerService, PricesService, UsageService],
})
export class BillingModule {}

/** For the settler role. */
@Module({ providers: [SettlementBatch] })
export class SettlementModule {}
