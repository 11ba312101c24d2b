import { Module } from '@nestjs/common';
import { SettlementBatch } from './settlement-batch.js';

/** The part of billing that the settler runs. `BillingModule` is the API's part. */
@Module({ providers: [SettlementBatch] })
export class SettlementModule {}
