import { Injectable } from '@nestjs/common';
import { IntersectionType } from '@nestjs/swagger';
import { IsIn } from 'class-validator';
import type { EntityManager } from 'typeorm';
import { findAccount } from '../../accounts/accounts.service.js';
import { Database } from '../../database/database.js';
import { MeteringRecord } from '../../database/entities/metering-record.entity.js';
import { UsageDay } from '../../database/entities/usage-day.entity.js';
import {
  badCursor,
  MAX_PAGE_SIZE,
  type Page,
  pageOf,
  PageQuery,
} from '../../platform/http/paging.js';
import { isId, Optional } from '../../platform/http/rules.js';
import { assertInOrder, OneAccount, Period } from '../period.js';

const ORDERS = ['asc', 'desc'] as const;

export class RecordsQuery extends IntersectionType(Period, PageQuery) {
  @Optional({ enum: ORDERS, default: 'asc', description: 'With `desc`, the latest comes first.' })
  @IsIn(ORDERS)
  order?: (typeof ORDERS)[number];
}

export class AdminRecordsQuery extends IntersectionType(RecordsQuery, OneAccount) {}

/** A customer sees no `sequence`, in a record or a cursor: it would tell the operator's volume. */
export type Reader = 'customer' | 'admin';
export type ShownRecord = Omit<MeteringRecord, 'sequence'> & { sequence?: number };

type Filter = Omit<AdminRecordsQuery, 'limit'>;

export function show({ sequence, ...record }: MeteringRecord, reader: Reader): ShownRecord {
  return reader === 'admin' ? { sequence, ...record } : record;
}

/** Reads records in order of settlement. */
@Injectable()
export class LedgerService {
  constructor(private readonly database: Database) {}

  recordOf(requestId: string): Promise<MeteringRecord | null> {
    return this.database.run((db) => db.findOneBy(MeteringRecord, { requestId }));
  }

  async page(query: AdminRecordsQuery, reader: Reader): Promise<Page<ShownRecord>> {
    const records = await this.database.run(async (db) =>
      readRange(db, query, await rangeOf(db, query, reader), query.limit),
    );
    const shown = records.map((record) => show(record, reader));
    return pageOf(shown, (last) => String(last.sequence ?? last.requestId));
  }

  /** All that is settled now, a page at a time, with no connection held in between. */
  async all(filter: Filter, reader: Reader): Promise<AsyncIterable<ShownRecord>> {
    const range = await this.database.run((db) => rangeOf(db, filter, reader));
    return this.walk(filter, range, reader);
  }

  private async *walk(filter: Filter, range: Range, reader: Reader): AsyncIterable<ShownRecord> {
    for (;;) {
      const records = await this.database.run((db) => readRange(db, filter, range, MAX_PAGE_SIZE));
      for (const record of records) {
        narrow(range, record.sequence, filter);
        yield show(record, reader);
      }
      if (records.length < MAX_PAGE_SIZE) return;
    }
  }
}

interface Range {
  after: number;
  upTo: number;
}

/** Leaves what comes after `sequence` in the order of reading. */
function narrow(range: Range, sequence: number, { order }: Filter): void {
  if (order === 'desc') range.upTo = Math.min(range.upTo, sequence - 1);
  else range.after = Math.max(range.after, sequence);
}

/** The sequences to read. The daily sums narrow them, so a month is found without a scan. */
async function rangeOf(db: EntityManager, filter: Filter, reader: Reader): Promise<Range> {
  assertInOrder(filter);
  // A mistyped id must not pass for an account that owes nothing.
  if (filter.accountId) await findAccount(db, filter.accountId);
  const days = db
    .createQueryBuilder(UsageDay, 'd')
    .select('MIN(d.firstSequence)', 'first')
    .addSelect('MAX(d.lastSequence)', 'last');
  if (filter.accountId) days.andWhere('d.accountId = :accountId');
  if (filter.from) days.andWhere('d.day >= :from');
  if (filter.to) days.andWhere('d.day < :to');
  const span = await days.setParameters(filter).getRawOne<Record<'first' | 'last', unknown>>();
  const range = { after: Number(span?.first) - 1, upTo: Number(span?.last) };
  if (filter.after !== undefined) narrow(range, await sequenceAt(db, filter, reader), filter);
  return range;
}

async function sequenceAt(db: EntityManager, filter: Filter, reader: Reader): Promise<number> {
  const { after = '', accountId } = filter;
  if (reader === 'admin' && /^\d{1,15}$/.test(after)) return Number(after);
  const record = isId(after) && (await db.findOneBy(MeteringRecord, { requestId: after }));
  if (record && record.accountId === accountId) return record.sequence;
  throw badCursor();
}

function readRange(
  db: EntityManager,
  filter: Filter,
  range: Range,
  limit: number,
): Promise<MeteringRecord[]> {
  const records = db
    .createQueryBuilder(MeteringRecord, 'm')
    .useIndex(filter.accountId ? 'by_account' : 'PRIMARY')
    .where('m.sequence > :after AND m.sequence <= :upTo');
  if (filter.accountId) records.andWhere('m.accountId = :accountId');
  if (filter.from) records.andWhere('m.requestedAt >= :from');
  if (filter.to) records.andWhere('m.requestedAt < :to');
  return records
    .setParameters({ ...filter, ...range })
    .orderBy('m.sequence', filter.order === 'desc' ? 'DESC' : 'ASC')
    .limit(limit)
    .getMany();
}
