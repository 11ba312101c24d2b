import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import type { Caller } from '../../accounts/keys.service.js';
import { PricesService } from '../../billing/prices/prices.service.js';
import { Database } from '../../database/database.js';
import { CommitUnknownError } from '../../database/errors.js';
import { DomainError } from '../../platform/errors.js';
import { KeyedMutex } from '../../platform/keyed-mutex.js';
import { Settings } from '../../platform/settings/settings.js';
import { withTimeout } from '../../platform/with-timeout.js';
import { sizeClassOf } from '../../segments/positions.js';
import { RequestCloser } from '../closing/request-closer.js';
import { DATABASE_GRACE_MS, outcomeUnknown } from '../retry-after-admission.js';
import type { AdmittedRequest, Submission } from '../submission.js';
import { findEarlier, type Idempotency, idempotencyOf } from './idempotency.js';
import { assertWithinLimits } from './input-limits.js';
import { Planner } from './planner.js';
import { type Draft, store } from './store.js';

/** Decides, between the transaction and its caller's timer, which of the two came first. */
interface Race {
  state: 'open' | 'committing' | 'abandoned';
  /** The request that the commit is about: the new one, or the one that it joins. */
  id: string;
}

@Injectable()
export class Admission {
  /**
   * A request must see those before it in its size class to get its positions. Taking turns also keeps one
   * account's burst from taking every connection.
   */
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly planner: Planner,
    private readonly prices: PricesService,
    private readonly closer: RequestCloser,
    private readonly settings: Settings,
  ) {}

  /** Stores the request, or finds the one that its idempotency key already names. */
  async admit(caller: Caller, submission: Submission): Promise<AdmittedRequest> {
    const { fields, idempotencyKey: key } = submission;
    assertWithinLimits(fields.input);
    const id = newId();
    const idempotency =
      key === undefined ? undefined : idempotencyOf(caller.accountId, key, fields);
    const earlier =
      idempotency && (await this.database.run((db) => findEarlier(db, idempotency, id)));
    if (earlier) return earlier;

    const { retentionMs, asyncRetentionMs, maxBacklog } = this.settings;
    const draft: Draft = {
      ...caller,
      ...submission,
      id,
      plan: await this.planner.plan(caller.accountId, fields),
      fingerprint: idempotency?.fingerprint ?? null,
      retentionMs: submission.async || idempotency ? asyncRetentionMs : retentionMs,
      maxBacklog,
    };
    return this.storeInTime(draft, idempotency);
  }

  private storeInTime(
    draft: Draft,
    idempotency: Idempotency | undefined,
  ): Promise<AdmittedRequest> {
    const race: Race = { state: 'open', id: draft.id };
    const turn = `${draft.accountId} ${draft.plan.engine.name} ${sizeClassOf(draft.plan.segments.length)}`;
    const stored = this.mutex.run(turn, () =>
      this.commit(draft, idempotency, race).catch(async (error: unknown) => {
        if (!isFull(error)) throw error;
        // Quota and backlog may be held by requests that are over, but not yet swept.
        await this.closer.catchUp(draft.accountId);
        return this.commit(draft, idempotency, race);
      }),
    );
    return withTimeout(draft.fields.deadlineMs + DATABASE_GRACE_MS, stored, () => {
      if (race.state === 'committing') throw outcomeUnknown(race.id);
      race.state = 'abandoned';
      throw notInTime();
    });
  }

  private async commit(
    draft: Draft,
    idempotency: Idempotency | undefined,
    race: Race,
  ): Promise<AdmittedRequest> {
    if (race.state === 'abandoned') throw notInTime();
    try {
      return await this.database.transaction(async (db) => {
        if (idempotency) await db.idempotencyKeys.take(idempotency, draft.id);
        const admitted =
          (idempotency && (await findEarlier(db, idempotency, draft.id))) ??
          (await store(db, draft, await this.prices.current(db, draft.plan.engine.name)));
        if (race.state === 'abandoned') throw notInTime();
        race.state = 'committing';
        race.id = admitted.id;
        return admitted;
      });
    } catch (error) {
      throw error instanceof CommitUnknownError ? outcomeUnknown(race.id) : error;
    }
  }
}

function isFull(error: unknown): boolean {
  return error instanceof DomainError && ['quota_exceeded', 'backlog_full'].includes(error.code);
}

function notInTime(): DomainError {
  return new DomainError('unavailable', 'The request could not be stored in time. Send it again.');
}
