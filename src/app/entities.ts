import { Account } from '../accounts/account.entity.js';
import { ApiKey } from '../accounts/api-key.entity.js';
import { AccountMonth } from '../billing/allowance/account-month.entity.js';
import { LedgerHead } from '../billing/ledger/ledger-head.entity.js';
import { MeteringRecord } from '../billing/ledger/metering-record.entity.js';
import { Price } from '../billing/prices/price.entity.js';
import { UsageDay } from '../billing/usage/usage-day.entity.js';
import { PublishedEngine } from '../catalog/published-engine.entity.js';
import type { Entities } from '../database/data-source.js';
import { IdempotencyKey } from '../requests/admission/idempotency-key.entity.js';
import { StoredRequest } from '../requests/request.entity.js';
import { Segment } from '../segments/segment.entity.js';

export const ENTITIES: Entities = [
  Account,
  AccountMonth,
  ApiKey,
  IdempotencyKey,
  LedgerHead,
  MeteringRecord,
  Price,
  PublishedEngine,
  Segment,
  StoredRequest,
  UsageDay,
];
