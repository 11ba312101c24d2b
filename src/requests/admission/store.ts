import { assertStorable } from '../../accounts/storage.js';
import { type Funds, lockFunds, readFunds } from '../../billing/limits/funds.js';
import { reserveAmount } from '../../billing/limits/reserve.js';
import {
  assertWithinOverhead,
  overheadOfCall,
  overheadOfSegment,
  pricesTokens,
} from '../../billing/overhead.js';
import type { Priced } from '../../billing/prices/price.entity.js';
import { type CheckedReservation, checkQuota, reserveQuota } from '../../billing/quota.js';
import type { Connection } from '../../database/connection.js';
import { charactersOf } from '../../documents/characters.js';
import type { NewSegment } from '../../documents/document.js';
import { useMemory } from '../../memory/remember.js';
import { DomainError } from '../../platform/errors.js';
import { dropFrom } from '../../segments/cancel.js';
import { enqueue, enqueuedRow, needsEngine } from '../../segments/enqueue.js';
import { findRange, type PositionRange } from '../../segments/positions.js';
import { headOfQueue } from '../../segments/probe.js';
import { withOriginals } from '../../segments/repeats.js';
import { enqueueRemainder } from '../../segments/resume.js';
import { FilePartRepository } from '../files/file-part.repository.js';
import type { StoredRequest } from '../request.entity.js';
import { RequestRepository } from '../request.repository.js';
import type { AdmittedRequest } from '../submission.js';
import { type Draft, rowOf } from './draft.js';
import { marginOf } from './margin.js';
import { assertNotOverloaded } from './overload.js';
import type { Plan } from './planner.js';
import { planSpending } from './spending.js';

/** Writing more than this for a request that is then refused costs more than a round trip. */
const LARGE_BYTES = 100_000;

/** What an admission reads, without a lock, before it writes. */
export interface Facts {
  reservation: CheckedReservation;
  price: Priced;
  /** The account's other requests on the engine. */
  running: PositionRange[];
  head: number;
  funds: Funds | undefined;
}

/** One round trip. It refuses a request that does not fit the account's quota or rate. */
export async function readFacts(
  db: Connection,
  draft: Draft,
  readPrice: () => Promise<Priced>,
): Promise<Facts> {
  const { accountId, limitKeyId, plan } = draft;
  const hasBudget = draft.maxAmountMicros !== undefined;
  const [reservation, price, running, head, funds] = await db.together(
    checkQuota(db, accountId, hasBudget ? 0 : charactersToRun(draft), !draft.continuation),
    readPrice(),
    new RequestRepository(db).listRunning(accountId, plan.engine.name),
    headOfQueue(db, plan.engine.name),
    draft.account.limitsMoney || limitKeyId || hasBudget
      ? readFunds(db, { accountId, limitKeyId })
      : undefined,
  );
  // A continuation does not know of its account's limit, and one may be new since the key's check.
  const missed = !funds && reservation.status.limitsMoney;
  return {
    reservation,
    price,
    running,
    head,
    funds: missed ? await readFunds(db, { accountId, limitKeyId }) : funds,
  };
}

/**
 * Stores a request with all its segments, in the caller's transaction. The limits are checked
 * twice: first without a lock, so that a refusal is quick, and last under the account's lock, so
 * that they hold across nodes and a large insert keeps nobody waiting.
 */
export async function store(
  db: Connection,
  draft: Draft,
  { reservation, price, running, head, funds }: Facts,
): Promise<AdmittedRequest> {
  const { id, accountId, plan, remainder, deadline, timeAllowedMs, limits } = draft;
  const engine = plan.engine.name;
  const toRun = plan.segments.filter(needsEngine);
  const unread = plan.segments.filter(({ remembered }) => remembered?.result === null).length;
  assertBacklog(running.length + 1, limits.maxBacklog);
  const row = rowOf(draft);
  const { status } = reservation;
  assertStorable(status, row.storedBytes, limits.maxStoredBytes);
  const spending = funds && (await planSpending(db, { ...row, ...price }, plan, funds));
  const queued = (remainder?.unfinished ?? toRun.length) - (spending?.cut?.segments ?? 0);
  const characters = charactersToRun(draft) - (spending?.cut?.characters ?? 0);
  if ((reservation.limited || status.limitsMoney) && queued > 0) {
    // A token price covers the guidance only if the request is sure to be billed.
    const isCovered = pricesTokens(price) && draft.policy === 'done';
    const needed = isCovered ? 0 : leastOverhead(row, plan.engine, queued, toRun.slice(0, queued));
    assertWithinOverhead(status, needed, limits.overheadFactor, spending?.columns.fundedCharacters);
  }
  const range = findRange(queued, head, running, row.totalSegments);
  const incoming = {
    ...range,
    id,
    head,
    accountId,
    deadline,
    timeAllowedMs,
    active: running.length,
  };
  const checkLoad = (): Promise<void> | false =>
    draft.whenBusy === 'refuse' &&
    assertNotOverloaded(db, plan.engine, incoming, plan.backup?.engine);
  // This check usually goes with the writes. Where a refusal is likely or costly, it comes first.
  const checksFirst = marginOf(engine).hasRefusedLately || row.storedBytes > LARGE_BYTES;
  if (checksFirst) await checkLoad();

  const earlier = draft.continuation?.of;
  const request: StoredRequest = {
    ...row,
    ...price,
    ...spending?.columns,
    firstPosition: range.firstPosition,
    lastPosition: range.lastPosition,
    reservedCharacters: characters,
    createdAt: reservation.admittedAt,
    deadlineAt: new Date(reservation.admittedAt.getTime() + draft.deadlineMs),
    // A file on DeepL's route is asynchronous too, but cannot be read under /v1.
    notifies: status.hasWebhook && draft.async && draft.policy === 'done',
    ...(earlier && { deadlineAt: earlier.deadlineAt, notifies: earlier.notifies }),
  };
  const requests = new RequestRepository(db);
  await requests.insert(request);
  const fileParts = new FilePartRepository(db);
  if (plan.file) await fileParts.insert(id, plan.file);
  if (remainder) await fileParts.copy(remainder.firstId, id);
  if (remainder) await enqueueRemainder(db, { id, engine }, remainder, range);
  else await enqueue(db, { id, engine }, plan.segments, range);
  if (spending?.cut) await dropFrom(db, id, spending.cut.index);
  if (plan.memory) await useMemory(db, id, plan.memory, unread, queued);
  const isKnown = draft.async && !remainder && !spending?.cut && unread === 0 && queued > 0;
  const stored = isKnown
    ? { request, rows: withOriginals(plan.segments.map(enqueuedRow)) }
    : undefined;

  const [, , lockedFunds] = await db.together(
    checksFirst || checkLoad(),
    reserveQuota(db, { ...reservation, characters }, row.storedBytes),
    spending && lockFunds(db, { ...row, admittedAt: request.createdAt }),
    // After the account's lock, which `reserveQuota` asks for before it first waits.
    requests.countActive(accountId).then((active) => assertBacklog(active, limits.maxBacklog)),
  );
  if (spending && lockedFunds) await reserveAmount(db, lockedFunds, spending.wanted);
  const callMs = queued > 0 ? (plan.engine.callMs ?? 0) : 0;
  return { id, segments: request.totalSegments, deadline, joined: false, callMs, stored };
}

function charactersToRun({ remainder, plan }: Draft): number {
  return remainder?.characters ?? charactersOf(plan.segments.filter(needsEngine));
}

/** If every call is as full as the engine allows, and none fails. */
function leastOverhead(
  request: Pick<StoredRequest, 'guidance' | 'params'>,
  engine: Plan['engine'],
  queued: number,
  segments: NewSegment[],
): number {
  const ofCalls = Math.ceil(queued / (engine.batch ?? 1)) * overheadOfCall(request);
  return segments.reduce((sum, segment) => sum + overheadOfSegment(segment, engine), ofCalls);
}

function assertBacklog(withThisOne: number, limit: number): void {
  if (withThisOne <= limit) return;
  throw new DomainError(
    'backlog_full',
    ({ managesRequests }) =>
      `The account already has its limit of ${limit} active requests. ` +
      (managesRequests ? 'Wait for one, or cancel one.' : 'Wait for one.'),
  );
}
