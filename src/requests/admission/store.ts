import type { Caller } from '../../accounts/keys.service.js';
import { checkQuota, reserveQuota } from '../../billing/quota.js';
import type { Connection } from '../../database/connection.js';
import type { Priced } from '../../database/entities/price.entity.js';
import type { StoredRequest } from '../../database/entities/request.entity.js';
import { DomainError } from '../../platform/errors.js';
import { enqueue, pendingRow } from '../../segments/enqueue.js';
import { findRange } from '../../segments/positions.js';
import { headOfQueue } from '../../segments/probe.js';
import type { AdmittedRequest, Submission } from '../submission.js';
import type { Plan } from './planner.js';

export interface Draft extends Caller, Submission {
  id: string;
  plan: Plan;
  fingerprint: Buffer | null;
  retentionMs: number;
  maxBacklog: number;
}

/**
 * Stores a request with all its segments, in the caller's transaction. The limits are checked
 * twice: first without a lock, so that a refusal is quick, and last under the account's lock, so
 * that they hold across nodes and a large insert keeps nobody waiting.
 */
export async function store(db: Connection, draft: Draft, price: Priced): Promise<AdmittedRequest> {
  const { id, accountId, keyId, fields, plan } = draft;
  const characters = plan.segments.reduce((sum, segment) => sum + segment.characters, 0);
  const reservation = await checkQuota(db, accountId, characters);
  const { admittedAt } = reservation;
  const deadline = performance.now() + fields.deadlineMs;
  const engine = plan.engine.name;

  const active = await db.requests.listActive(accountId);
  assertBacklog(active.length + 1, draft.maxBacklog);
  const onEngine = active.filter((other) => other.engine === engine);
  const range = findRange(plan.segments.length, await headOfQueue(db, engine), onEngine);

  const request: StoredRequest = {
    ...price,
    id,
    accountId,
    keyId,
    engine,
    status: 'active',
    format: fields.format,
    sourceLang: plan.sourceLang,
    targetLang: plan.targetLang,
    params: JSON.stringify(fields.params),
    layout: plan.layout,
    fallback: fields.fallback,
    fingerprint: draft.fingerprint,
    policy: draft.policy,
    delivered: false,
    swept: false,
    totalSegments: range.segments,
    firstPosition: range.firstPosition,
    lastPosition: range.lastPosition,
    reservedCharacters: characters,
    retentionMs: draft.retentionMs,
    createdAt: admittedAt,
    deadlineAt: new Date(admittedAt.getTime() + fields.deadlineMs),
    closedAt: null,
    expiresAt: null,
    settleAt: null,
    settleError: null,
  };
  await db.requests.insert(request);
  await enqueue(db, { id, engine }, plan.segments, range);
  const stored = draft.async ? { request, rows: plan.segments.map(pendingRow) } : undefined;

  await reserveQuota(db, reservation);
  assertBacklog(await db.requests.countActive(accountId), draft.maxBacklog);
  return { id, segments: range.segments, deadline, joined: false, stored };
}

function assertBacklog(withThisOne: number, limit: number): void {
  if (withThisOne <= limit) return;
  throw new DomainError(
    'backlog_full',
    `The account already has its limit of ${limit} active requests. Wait for one, or cancel one.`,
  );
}
