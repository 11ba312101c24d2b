import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { claim, type Claim, type ClaimFilter, type ClaimOptions, probe } from './claim.js';
import { type Lease, renew, writeBack, type WriteBack } from './lease.js';

/** The queue as a worker sees it: which of its operations is a transaction, and which is not. */
@Injectable()
export class SegmentQueue {
  constructor(private readonly database: Database) {}

  probe(appetites: ClaimFilter[]): Promise<Map<string, number>> {
    return this.database.run((db) => probe(db, appetites));
  }

  claim(order: ClaimOptions): Promise<Claim> {
    return this.database.transaction((db) => claim(db, order));
  }

  renew<T extends Lease>(leases: T[], leaseMs: number): Promise<T[]> {
    return this.database.run((db) => renew(db, leases, leaseMs));
  }

  writeBack(group: WriteBack[]): Promise<number> {
    return this.database.run((db) => writeBack(db, group));
  }
}
