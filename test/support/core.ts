import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { AccountsService } from '../../src/accounts/accounts.service.js';
import { SCHEMA } from '../../src/app/schema.js';
import { SettlementBatch } from '../../src/billing/settlement/settlement-batch.js';
import { Database } from '../../src/database/database.js';
import { openDatabase } from '../../src/database/open-database.js';
import { Settings } from '../../src/platform/settings/settings.js';
import { readFacts, store } from '../../src/requests/admission/store.js';
import { BorrowedSegments } from '../../src/requests/closing/borrowed-segments.js';
import { RequestCloser } from '../../src/requests/closing/request-closer.js';
import { SegmentQueue } from '../../src/segments/segment-queue.js';
import { TestDatabase } from './database.js';
import { times } from './until.js';

export const ORDER = {
  engine: 'test',
  slots: 1,
  ownerId: 'test',
  leaseMs: 60_000,
  maxAttempts: 3,
  running: [],
};

const PRICE = { inputMicrosPerMillion: '1000000', outputMicrosPerMillion: '0', currency: 'USD' };

/** The service's own classes on a real database, for tests that must control the interleaving. */
export class Core {
  async open(db) {
    Logger.overrideLogger(false);
    this.db = db ?? (await TestDatabase.create());
    this.settings = new Settings({ DATABASE_URL: this.db.url, DATABASE_POOL_SIZE: '15' });
    this.dataSource = await openDatabase(this.settings, SCHEMA);
    this.database = new Database(this.dataSource, this.settings);
    this.queue = new SegmentQueue(this.database);
    this.closer = new RequestCloser(this.database);
    this.borrowed = new BorrowedSegments(this.database);
    this.settler = new SettlementBatch(this.database);
    this.accountId = (await new AccountsService(this.database).create({ name: 'Test' })).id;
  }

  /** Admits a request of `count` segments, each of five characters at one micro a character. */
  admit(count, overrides) {
    return this.database.transaction((db) => this.store(db, count, overrides));
  }

  /** The same, in the caller's transaction. */
  async store(db, count, overrides = {}) {
    const segment = { source: 'hello', marks: null, characters: 5, item: null };
    const draft = {
      id: randomUUID(),
      accountId: this.accountId,
      keyId: this.accountId,
      account: {},
      fields: { format: 'text', params: {}, fallback: 'none' },
      deadlineMs: 600_000,
      plan: { engine: { name: 'test' }, segments: times(count, () => segment) },
      policy: 'done',
      retentionMs: 0,
      limits: { ...this.settings, maxBacklog: 10_000 },
      ...overrides,
    };
    return (await store(db, draft, await readFacts(db, draft, async () => PRICE))).id;
  }

  async claim(slots, order = {}) {
    const { calls } = await this.queue.claim({ ...ORDER, slots, ...order });
    return calls.flatMap(({ segments }) => segments);
  }

  finish(leases, result = 'HELLO') {
    const outcome = { kind: 'done', result, characters: result.length };
    return this.queue.writeBack(leases.map((lease) => ({ ...lease, outcome })));
  }

  /** A closed request with every segment done. */
  async completed(count, overrides) {
    const id = await this.admit(count, overrides);
    await this.finish(await this.claim(count));
    await this.closer.close(id, 'completed');
    return id;
  }

  expireLeases() {
    return this.db.query(
      `UPDATE segments SET lease_until = UTC_TIMESTAMP(3) - INTERVAL 1 SECOND
       WHERE lease_until IS NOT NULL`,
    );
  }

  /** How many rows the storage engine hands the server during `work`. */
  rowsRead(work) {
    return this.database.transaction(async (db) => {
      const read = async () =>
        (await db.query("SHOW SESSION STATUS LIKE 'Handler_read%'")).reduce(
          (sum, { Value }) => sum + Number(Value),
          0,
        );
      const [first, before] = [await read(), await read()];
      await work(db);
      return (await read()) - before - (before - first);
    });
  }

  async close() {
    await this.dataSource?.destroy();
    await this.db?.drop();
  }
}

/** A promise, and the function that resolves it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}
