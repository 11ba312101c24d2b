import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { AccountRepository } from '../../accounts/account.repository.js';
import type { Caller } from '../../accounts/keys.service.js';
import { recount } from '../../billing/limits/recount.js';
import { PricesService } from '../../billing/prices/prices.service.js';
import type { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import { CommitUnknownError } from '../../database/errors.js';
import { byDeadline } from '../../platform/deadline.js';
import { DomainError } from '../../platform/errors.js';
import { KeyedMutex } from '../../platform/keyed-mutex.js';
import { MAX_TIMER_MS } from '../../platform/settings/env.js';
import { Settings } from '../../platform/settings/settings.js';
import { withTimeout } from '../../platform/with-timeout.js';
import { sizeClassOf } from '../../segments/positions.js';
import { lockRemainder } from '../../segments/resume.js';
import { SegmentRepository } from '../../segments/segment.repository.js';
import { RequestCloser } from '../closing/request-closer.js';
import { holdersOf, lastOf } from '../continuations/chain.js';
import { ChainRepository } from '../continuations/chain.repository.js';
import { RequestReader } from '../reading/request-reader.js';
import { isReduced, reductionAsked, reductionToResume } from '../reduce/reduction.js';
import type { StoredRequest } from '../request.entity.js';
import { RequestRepository } from '../request.repository.js';
import { giveUpTime, outcomeUnknown } from '../retry-after-admission.js';
import {
  type AdmittedRequest,
  DEFAULT_ASYNC_DEADLINE_MS,
  type Resumption,
  type Submission,
  type ServingOptions,
} from '../submission.js';
import { type Draft, fieldsOfStored } from './draft.js';
import { IdempotencyKeyRepository } from './idempotency-key.repository.js';
import { findEarlier, idempotencyOf, join } from './idempotency.js';
import { assertWithinLimits } from './input-limits.js';
import { Planner } from './planner.js';
import { type Facts, readFacts, store } from './store.js';

/** Decides, between the transaction and its caller's timer, which of the two came first. */
interface Race {
  state: 'open' | 'committing' | 'abandoned';
  /** The request that the commit is about: the new one, or the one that it joins. */
  id: string;
}

type Write = (db: Connection) => Promise<AdmittedRequest>;

/** Stores requests and resumes by their deadline, or refuses them with nothing stored. */
@Injectable()
export class Admission {
  /**
   * A request must see those before it in its size class to get its positions. Taking turns also
   * keeps one account's burst from taking every connection.
   */
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly database: Database,
    private readonly planner: Planner,
    private readonly prices: PricesService,
    private readonly closer: RequestCloser,
    private readonly reader: RequestReader,
    private readonly settings: Settings,
  ) {}

  /** Stores the request, or joins the one that its idempotency key already names. */
  async submit(caller: Caller, submission: Submission): Promise<AdmittedRequest> {
    const { fields, idempotencyKey: key, deadline, preflight } = submission;
    assertWithinLimits(fields.input);
    const id = newId();
    const idempotency =
      key === undefined ? undefined : idempotencyOf(caller.accountId, key, fields);
    if (idempotency && !preflight?.isFirstSend) {
      const lookup = this.database.run((db) => findEarlier(db, idempotency, id));
      const earlier = await byDeadline(deadline, lookup);
      if (earlier) return earlier;
    }
    const plan = await byDeadline(
      deadline,
      this.planner.plan(caller, fields, { engines: preflight?.engines }),
    );
    const draft: Draft = {
      ...caller,
      ...submission,
      id,
      fields: { ...fields, reduction: reductionAsked(fields) },
      plan,
      maxAmountMicros: fields.maxAmountMicros,
      fingerprint: idempotency?.fingerprint ?? null,
      timeAllowedMs: deadline - performance.now(),
      retentionMs: this.retentionOf(submission, Boolean(idempotency ?? submission.fileKey)),
      limits: this.settings,
    };
    return this.commitInTime(draft, plan.segments.length, async (db) => {
      if (!idempotency) return this.store(db, draft);
      await new IdempotencyKeyRepository(db).take(idempotency, id);
      // The reads go with the look-up. If that finds a request, they are not needed, nor is their refusal.
      const [earlier, facts] = [findEarlier(db, idempotency, id), this.readFacts(db, draft)];
      await Promise.allSettled([earlier, facts]);
      return (await earlier) ?? store(db, draft, await facts);
    });
  }

  /** Stores a resume. It joins the one that the first request already has, or the first if that is whole. */
  async resume(caller: Caller, resumption: Resumption): Promise<AdmittedRequest> {
    const { policy, deadline } = resumption;
    const scope = { accountId: caller.accountId, policy };
    const chain = await byDeadline(
      deadline,
      this.reader.findChain(scope, resumption.firstId, true),
    );
    const first = lastOf(holdersOf(chain));
    const { id: firstId, resumedBy } = first;
    const last = lastOf(chain);
    if (last.status === 'active') {
      throw new DomainError(
        'still_active',
        `Request ${resumption.firstId} is still active. Wait for it, or cancel it.`,
      );
    }
    const query = <T>(work: (db: Connection) => Promise<T>): Promise<T> =>
      byDeadline(deadline, this.database.run(work));
    if (resumedBy) return query((db) => join(db, resumedBy));
    const plan = await byDeadline(deadline, this.planner.planResume(caller, chain, resumption));
    if (isReduced(last) && (await query((db) => isWhole(db, last, resumption))))
      return query((db) => join(db, resumption.firstId));
    // A later sweep could release the quota of a segment that the resume has borrowed.
    for (const { id, swept } of new Set([first, last])) {
      if (!swept) await byDeadline(deadline, this.closer.sweep(id));
    }

    const draft: Draft = {
      ...caller,
      ...resumption,
      id: newId(),
      fields: {
        ...fieldsOfStored(first),
        fallback: resumption.fallback ?? first.fallback,
        reduction: reductionToResume(first, last),
      },
      plan,
      fingerprint: null,
      timeAllowedMs: deadline - performance.now(),
      retentionMs:
        resumption.retentionMs ?? Math.max(first.retentionMs, this.retentionOf(resumption, false)),
      limits: this.settings,
    };
    return this.commitInTime(draft, first.totalSegments, async (db) => {
      // This lock keeps out a settler and a second resume.
      const resumeId = await new RequestRepository(db).takeResume(firstId, draft.id);
      if (resumeId !== draft.id) return join(db, resumeId ?? firstId);
      const remainder = await lockRemainder(db, firstId, first.storedBytes);
      const earlierMicros = await new ChainRepository(db).totalMicros(last.id);
      return this.store(db, { ...draft, remainder, earlierMicros });
    });
  }

  private retentionOf(serving: ServingOptions, keyed: boolean): number {
    const { async, policy, deadline, deadlineMs } = serving;
    const { retentionMs, asyncRetentionMs } = this.settings;
    if (serving.retentionMs !== undefined) return serving.retentionMs;
    // Whoever allows a whole night may not look before the morning, however early the work ends.
    if (deadlineMs > DEFAULT_ASYNC_DEADLINE_MS) return Math.max(asyncRetentionMs, deadlineMs);
    if (async || keyed) return asyncRetentionMs;
    // Such a request is billed once its answer is written, which may wait for the call's others.
    const waitMs = policy === 'delivered' ? Math.ceil(deadline - performance.now()) : 0;
    return Math.min(retentionMs + Math.max(waitMs, 0), MAX_TIMER_MS);
  }

  private async store(db: Connection, draft: Draft): Promise<AdmittedRequest> {
    return store(db, draft, await this.readFacts(db, draft));
  }

  private readFacts(db: Connection, draft: Draft): Promise<Facts> {
    return readFacts(db, draft, async () => {
      const price = await this.prices.current(db, draft.accountId, draft.plan.engine);
      // What a resume takes over has been paid for.
      return draft.remainder ? { ...price, reusedMicrosPerMillion: '0' } : price;
    });
  }

  private commitInTime(draft: Draft, segments: number, write: Write): Promise<AdmittedRequest> {
    const race: Race = { state: 'open', id: draft.id };
    const turn = `${draft.accountId} ${draft.plan.engine.name} ${sizeClassOf(segments)}`;
    const stored = this.mutex.run(turn, async () => {
      if (draft.needsRecount) await this.database.transaction((db) => recount(db, draft.accountId));
      return this.commit(write, race).catch(async (error: unknown) => {
        if (!isFull(error)) throw error;
        // Quota and backlog may be held by requests that are over, but not yet swept.
        await this.closer.catchUp(draft.accountId);
        return this.commit(write, race);
      });
    });
    return withTimeout(giveUpTime(draft.deadline, segments) - performance.now(), stored, () => {
      if (race.state === 'committing') throw outcomeUnknown(race.id);
      race.state = 'abandoned';
      throw notInTime();
    });
  }

  private async commit(write: Write, race: Race): Promise<AdmittedRequest> {
    const assertOpen = (): void => {
      if (race.state === 'abandoned') throw notInTime();
    };
    assertOpen();
    try {
      return await this.database.transaction(async (db) => {
        assertOpen();
        // A commit that lost a conflict is tried again, and until then nothing is stored.
        race.state = 'open';
        const admitted = await write(db);
        assertOpen();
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

/**
 * Late results can make a request whole after it closed as partial. A caller who resumes it and
 * then waits for a webhook still gets a resume, since only a request that closes has an event.
 */
async function isWhole(
  db: Connection,
  first: StoredRequest,
  { async }: Resumption,
): Promise<boolean> {
  const awaitsEvent = async && (await new AccountRepository(db).findEndpoint(first.accountId));
  return new SegmentRepository(db).areAllDone(first.id, awaitsEvent ? first.closedAt : null);
}
