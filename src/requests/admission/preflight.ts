import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import type { KeyCompanion } from '../../accounts/access.guard.js';
import { hashOf } from '../../accounts/secrets.js';
import type { Connection } from '../../database/connection.js';
import {
  EngineRepository,
  type ListedEngine,
  type Loads,
} from '../../engines/catalog/engine.repository.js';
import { uncheckedIdempotencyKeyOf } from '../../platform/http/idempotency-key.js';
import { IdempotencyKeyRepository } from './idempotency-key.repository.js';

/** Workers report twice a second, so summing their reports for each request would tell little more. */
const LOADS_FOR_MS = 100;
/** A slow upload can lie between the key's check and the admission. */
const PREFLIGHT_FOR_MS = 1000;

/** What an admission would otherwise read in two round trips before its transaction. */
export interface Preflight {
  engines: ListedEngine[];
  /** No request held its idempotency key. The transaction has the last word. */
  isFirstSend: boolean;
}

@Injectable()
export class Preflights implements KeyCompanion {
  private readonly byRequest = new WeakMap<Request, Preflight & { readAt: number }>();
  private loads: { byName: Loads; readAt: number } | undefined;

  async read(db: Connection, request: Request, key: string): Promise<void> {
    const readAt = performance.now();
    const sent = uncheckedIdempotencyKeyOf(request);
    const repository = new EngineRepository(db);
    const kept = this.loads && readAt - this.loads.readAt < LOADS_FOR_MS ? this.loads : undefined;
    const loads = kept?.byName ?? repository.readLoads();
    const [engines, isTaken] = await db.together(
      repository.list(loads),
      sent !== undefined && new IdempotencyKeyRepository(db).isTakenFor(hashOf(key), hashOf(sent)),
    );
    const areAllAvailable = engines.every(({ available }) => available);
    // Kept loads must not hide an engine's first worker.
    if (kept && !areAllAvailable) return;
    this.loads = kept ?? (areAllAvailable ? { byName: await loads, readAt } : undefined);
    this.byRequest.set(request, { engines, isFirstSend: !isTaken, readAt });
  }

  of(request: Request): Preflight | undefined {
    const preflight = this.byRequest.get(request);
    return preflight && performance.now() - preflight.readAt < PREFLIGHT_FOR_MS
      ? preflight
      : undefined;
  }
}
