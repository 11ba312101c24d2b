import { Module } from '@nestjs/common';
import { LedgerController } from './ledger/ledger.controller.js';
import { LedgerService } from './ledger/ledger.service.js';
import { PricesController } from './prices/prices.controller.js';
import { PricesService } from './prices/prices.service.js';
import { UsageController } from './usage/usage.controller.js';
import { UsageService } from './usage/usage.service.js';

/** Prices, usage and the ledger, as the API serves them. The settler runs `SettlementModule`. */
@Module({
  controllers: [UsageController, LedgerController, PricesController],
  providers: [LedgerService, PricesService, UsageService],
  exports: [PricesService, UsageService],
})
export class BillingModule {}
