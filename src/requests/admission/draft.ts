import type { Caller } from '../../accounts/keys.service.js';
import type { Priced } from '../../billing/prices/price.entity.js';
import type { Settings } from '../../platform/settings/settings.js';
import { storedTextsOf } from '../../segments/enqueue.js';
import type { Remainder } from '../../segments/resume.js';
import { type Reduction, reductionOf } from '../reduce/reduction.js';
import type { StepName, StoredRequest } from '../request.entity.js';
import type { Fields, ServingOptions } from '../submission.js';
import type { Plan } from './planner.js';

/** About what a row takes besides its text, so that empty segments count too. */
const ROW_BYTES = 100;

/** A request that is planned, and not yet stored. */
export interface Draft extends Caller, ServingOptions {
  id: string;
  fields: {
    format: string;
    params: object;
    reduction?: Reduction;
    skippedPages?: string | null;
  } & Pick<Fields, 'fallback' | 'damagedMarks' | 'bom' | 'tag'>;
  fileKey?: Buffer;
  plan: Plan;
  fingerprint: Buffer | null;
  timeAllowedMs: number;
  retentionMs: number;
  limits: Pick<Settings, 'maxBacklog' | 'maxStoredBytes' | 'overheadFactor'>;
  /** For a resume, whose plan has no segments of its own. */
  remainder?: Remainder;
  continuation?: { step: StepName; of: StoredRequest };
  /** What the requests that it resumes or continues have cost. */
  earlierMicros?: string;
  maxAmountMicros?: string;
}

/** The fields that a resume or a continuation keeps. */
export function fieldsOfStored(request: StoredRequest): Draft['fields'] {
  return {
    format: request.format,
    params: JSON.parse(request.params) as object,
    fallback: request.fallback,
    damagedMarks: request.simplifiesMarks ? 'simplify' : 'fail',
    bom: request.bom,
    skippedPages: request.skippedPages,
    tag: request.tag ?? undefined,
    reduction: reductionOf(request),
  };
}

function bytesOf({ segments, layout, guidance, file }: Plan): number {
  const texts = [layout ?? '', guidance ?? '', ...segments.flatMap(storedTextsOf)];
  const unread = segments.map(({ remembered }) =>
    remembered?.result === null ? Number(remembered.bytes) : 0,
  );
  const fixed = unread.reduce(
    (sum, bytes) => sum + bytes + ROW_BYTES,
    (file?.length ?? 0) + ROW_BYTES,
  );
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), fixed);
}

type Placement =
  'firstPosition' | 'lastPosition' | 'reservedCharacters' | 'createdAt' | 'deadlineAt';

export function rowOf(draft: Draft): Omit<StoredRequest, keyof Priced | Placement | 'notifies'> {
  const { fields, plan, remainder, continuation } = draft;
  const { damagedMarks = plan.file ? 'simplify' : 'fail' } = fields;
  const params = JSON.stringify(fields.params);
  return {
    id: draft.id,
    accountId: draft.accountId,
    keyId: draft.keyId,
    engine: plan.engine.name,
    status: 'active',
    format: plan.format ?? fields.format,
    sourceLang: plan.sourceLang,
    targetLang: plan.targetLang,
    tag: fields.tag ?? null,
    params,
    guidance: plan.guidance,
    layout: plan.layout,
    fallback: fields.fallback,
    simplifiesMarks: damagedMarks === 'simplify',
    bom: fields.bom ?? false,
    skippedPages: plan.skippedPages?.join() ?? fields.skippedPages ?? null,
    fileKey: draft.fileKey ?? null,
    fingerprint: draft.fingerprint,
    policy: draft.policy,
    totalSegments: remainder?.total ?? plan.segments.length,
    storedBytes: remainder?.storedBytes ?? bytesOf(plan) + Buffer.byteLength(params),
    retentionMs: draft.retentionMs,
    resumedFrom: remainder?.firstId ?? null,
    borrowing: Boolean(remainder?.borrowed),
    continues: plan.backup !== undefined || fields.reduction !== undefined,
    reduces: fields.reduction !== undefined,
    reduction: fields.reduction ? JSON.stringify(fields.reduction) : null,
    backup: plan.backup ? JSON.stringify(plan.backup) : null,
    continuedBy: null,
    originId: continuation ? (continuation.of.originId ?? continuation.of.id) : null,
    step: continuation?.step ?? null,
    earlierMicros: draft.earlierMicros ?? '0',
    limitMode: null,
    limitKeyId: draft.limitKeyId ?? null,
    maxAmountMicros: draft.maxAmountMicros ?? null,
    reservedMicros: '0',
    delivered: false,
    swept: false,
    resumedBy: null,
    reason: null,
    closedAt: null,
    expiresAt: null,
    settleAt: null,
    settleError: null,
  };
}
