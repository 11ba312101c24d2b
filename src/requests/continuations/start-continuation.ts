import { v7 as newId } from 'uuid';
import type { Caller } from '../../accounts/keys.service.js';
import { lowerReservation } from '../../billing/limits/reserve.js';
import type { PricesService } from '../../billing/prices/prices.service.js';
import { releaseQuota } from '../../billing/quota.js';
import type { Connection } from '../../database/connection.js';
import { memoryScopeOf } from '../../memory/memory.service.js';
import type { Settings } from '../../platform/settings/settings.js';
import { handOver } from '../../segments/hand-over.js';
import { lockRemainder, type Remainder } from '../../segments/resume.js';
import { type Draft, fieldsOfStored } from '../admission/draft.js';
import { readFacts, store } from '../admission/store.js';
import type { StoredRequest } from '../request.entity.js';
import { RequestRepository } from '../request.repository.js';
import { ChainRepository } from './chain.repository.js';
import type { Next } from './step.js';

/**
 * Closes a request and stores its continuation, in the caller's transaction: a refusal or a crash
 * leaves the request running as it was. Does nothing if someone else has closed it first.
 */
export async function startContinuation(
  db: Connection,
  { request, account }: { request: StoredRequest; account: Caller['account'] },
  next: Next,
  prices: PricesService,
  { overheadFactor }: Settings,
): Promise<void> {
  const { accountId, keyId, limitKeyId, maxAmountMicros, currency } = request;
  const id = newId();
  const takesOver = next.step === 'backup';
  const chains = new ChainRepository(db);
  if (!(await chains.closeAsContinued(request.id, id, takesOver))) return;
  const own = await giveUpRest(db, request, takesOver);
  const remainder = next.resumes ? await takeRest(db, next.resumes, id) : own;
  const caller = { accountId, keyId, limitKeyId, account };
  const fields = { ...fieldsOfStored(request), ...next.fields };
  const memory = takesOver ? memoryScopeOf(caller, { ...fields, ...next.plan }) : undefined;
  const earlierMicros = await chains.totalMicros(request.id);
  const spent = BigInt(earlierMicros) - BigInt(request.earlierMicros);
  const draft: Draft = {
    ...caller,
    id,
    fields,
    plan: { memory, ...next.plan },
    remainder,
    continuation: { step: next.step, of: request },
    earlierMicros,
    maxAmountMicros: maxAmountMicros === null ? undefined : String(BigInt(maxAmountMicros) - spent),
    fileKey: (await chains.fileKeyOf(request.id)) ?? undefined,
    fingerprint: null,
    policy: request.policy,
    retentionMs: request.retentionMs,
    // Nobody is answered by this transaction, and the stored deadline is the request's.
    async: false,
    whenBusy: 'queue',
    deadline: Infinity,
    deadlineMs: 0,
    timeAllowedMs: Infinity,
    // It takes the place of a request that these limits have let in.
    limits: { maxBacklog: Infinity, maxStoredBytes: Infinity, overheadFactor },
  };
  const facts = await readFacts(db, draft, async () => {
    const price = await prices.current(db, accountId, next.plan.engine);
    return { ...price, currency, reusedMicrosPerMillion: '0' };
  });
  await store(db, draft, facts);
}

async function takeRest(db: Connection, firstId: string, id: string): Promise<Remainder> {
  const resumeId = await new RequestRepository(db).takeResume(firstId, id);
  if (resumeId !== id) throw new Error(`Request ${firstId} was settled or resumed meanwhile.`);
  return lockRemainder(db, firstId);
}

/** Does the work of a sweep, so that the continuation can use the quota that it frees. */
async function giveUpRest(
  db: Connection,
  { id, storedBytes }: StoredRequest,
  takesOver: boolean,
): Promise<Remainder | undefined> {
  const requests = new RequestRepository(db);
  const reserved = await requests.lockUnswept(id);
  const { done, abandoned } = await handOver(db, id);
  const remainder = takesOver ? await lockRemainder(db, id, storedBytes) : undefined;
  await requests.markSwept(id, done);
  if (reserved) {
    const characters = reserved.characters - done;
    const micros = reserved.limitMode === 'reserved' ? await lowerReservation(db, id) : 0n;
    await releaseQuota(db, [{ ...reserved, characters, micros, overhead: abandoned }]);
  }
  return remainder;
}
