import { Module } from '@nestjs/common';
import { LedgerController } from './ledger/ledger.controller.js';
import { Ledger } from './ledger/ledger.js';
import { PricesController } from './prices/prices.controller.js';
import { Prices } from './prices/prices.js';
import { SettlementBatch } from './settlement/settlement-batch.js';
import { UsageController } from './usage/usage.controller.js';
import { Usage } from './usage/usage.js';

/** For the API role. */
@Module({
  controllers: [UsageController, LedgerController, PricesController],
  providers: [Ledger, Prices, Usage],
  exports: [Ledger, Prices, Usage],
})
export class BillingModule {}

/** For the settler role. */
@Module({ providers: [SettlementBatch] })
export class SettlementModule {}
