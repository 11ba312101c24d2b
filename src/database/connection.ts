import { AccountMonthRepository } from './repositories/account-month.repository.js';
import { AccountRepository } from './repositories/account.repository.js';
import { AdjustmentRepository } from './repositories/adjustment.repository.js';
import { AdminChangeRepository } from './repositories/admin-change.repository.js';
import { ApiKeyRepository } from './repositories/api-key.repository.js';
import { EngineLimitRepository } from './repositories/engine-limit.repository.js';
import { EngineRepository } from './repositories/engine.repository.js';
import { FilePartRepository } from './repositories/file-part.repository.js';
import { GlossaryRepository } from './repositories/glossary.repository.js';
import { IdempotencyKeyRepository } from './repositories/idempotency-key.repository.js';
import { LedgerHeadRepository } from './repositories/ledger-head.repository.js';
import { MemoryEntryRepository } from './repositories/memory-entry.repository.js';
import { MemoryWriteRepository } from './repositories/memory-write.repository.js';
import { MeteringRecordRepository } from './repositories/metering-record.repository.js';
import { PriceRepository } from './repositories/price.repository.js';
import { RequestRepository } from './repositories/request.repository.js';
import { SegmentRepository } from './repositories/segment.repository.js';
import { UsageDayRepository } from './repositories/usage-day.repository.js';
import { WebhookEventRepository } from './repositories/webhook-event.repository.js';
import { WorkerRepository } from './repositories/worker.repository.js';
import { NOW, SqlClient } from './sql.js';

/** One pooled connection, with a repository for each table. `Database` lends it. */
export class Connection extends SqlClient {
  readonly accounts = new AccountRepository(this);
  readonly accountMonths = new AccountMonthRepository(this);
  readonly adjustments = new AdjustmentRepository(this);
  readonly adminChanges = new AdminChangeRepository(this);
  readonly apiKeys = new ApiKeyRepository(this);
  readonly engineLimits = new EngineLimitRepository(this);
  readonly engines = new EngineRepository(this);
  readonly fileParts = new FilePartRepository(this);
  readonly glossaries = new GlossaryRepository(this);
  readonly idempotencyKeys = new IdempotencyKeyRepository(this);
  readonly ledgerHead = new LedgerHeadRepository(this);
  readonly memoryEntries = new MemoryEntryRepository(this);
  readonly memoryWrites = new MemoryWriteRepository(this);
  readonly meteringRecords = new MeteringRecordRepository(this);
  readonly prices = new PriceRepository(this);
  readonly requests = new RequestRepository(this);
  readonly segments = new SegmentRepository(this);
  readonly usageDays = new UsageDayRepository(this);
  readonly webhookEvents = new WebhookEventRepository(this);
  readonly workers = new WorkerRepository(this);

  async now(): Promise<Date> {
    const [{ now }] = await this.query<[{ now: Date }]>(`SELECT ${NOW} AS now`);
    return now;
  }

  /** The names of the migrations that have run, oldest first. */
  async migrations(): Promise<string[]> {
    const rows = await this.query<{ name: string }[]>('SELECT name FROM migrations ORDER BY id');
    return rows.map(({ name }) => name);
  }
}
