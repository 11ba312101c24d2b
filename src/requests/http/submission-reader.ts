import type { MIMEType } from 'node:util';
import { Injectable, type PipeTransform, type Type } from '@nestjs/common';
import type { Request } from 'express';
import type { Caller } from '../../accounts/keys.service.js';
import { FILE_TYPES } from '../../documents/formats/index.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { byDeadline } from '../../platform/deadline.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { isJson, mediaTypeOf, parseJson, readJson } from '../../platform/http/body.js';
import { checkFields, checkQuery } from '../../platform/http/fields.js';
import { ID_PARAM } from '../../platform/http/parameters.js';
import { clockStart, peekBody, readBody } from '../../platform/http/read-body.js';
import { Settings } from '../../platform/settings/settings.js';
import {
  DEFAULT_DEADLINE_MS,
  DEFAULT_SEGMENT_CHARACTERS,
  type Fields,
  type Input,
  MAX_DEADLINE_MS,
  type Resumption,
  type Submission,
  type Terms,
} from '../submission.js';
import { TextThreads } from '../text-threads/text-threads.js';
import { NewRequest, RequestOptions, ResumeOptions } from './request-fields.dto.js';

const MAX_KEY_LENGTH = 255;

/** Reads `POST /v1/requests`: JSON, or a file with the fields in the query string. */
@Injectable()
export class SubmissionReader implements PipeTransform {
  constructor(
    private readonly threads: TextThreads,
    private readonly settings: Settings,
  ) {}

  async transform(request: Request & { caller: Caller }): Promise<Submission> {
    const idempotencyKey = request.get('Idempotency-Key');
    if (idempotencyKey === '' || (idempotencyKey?.length ?? 0) > MAX_KEY_LENGTH) {
      throw invalidRequest(`Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
    }
    const type = mediaTypeOf(request);
    const given = isJson(type)
      ? await readJsonFields(NewRequest, request)
      : await this.readFile(request.caller.accountId, request, type);
    return { fields: fieldsOf(given), idempotencyKey, ...termsOf(request, given, this.settings) };
  }

  private async readFile(
    accountId: string,
    request: Request,
    type: MIMEType | undefined,
  ): Promise<NewRequest> {
    const formatOfType = FILE_TYPES.get(type?.essence ?? '');
    if (formatOfType === undefined) {
      throw new DomainError(
        'unsupported_media_type',
        `Content-Type must be application/json, or for a file ${[...FILE_TYPES.keys()].join(', ')}.`,
      );
    }
    const options = checkQuery(RequestOptions, withParams(request.query));
    const format = options.format ?? formatOfType;
    const charset = type?.params.get('charset') ?? undefined;
    const bytes = await readBody(request);
    const { deadline } = termsOf(request, options, this.settings);
    const decoding = this.threads.run(accountId, 'decode', bytes, format, charset);
    return { ...options, format, text: await byDeadline(deadline, decoding) };
  }
}

/** Reads `POST /v1/requests/{id}/resume`. */
@Injectable()
export class ResumptionReader implements PipeTransform {
  constructor(private readonly settings: Settings) {}

  async transform(request: Request): Promise<Resumption> {
    const firstId = ID_PARAM.transform(String(request.params.id), { type: 'param' });
    const given = await readJsonFields(ResumeOptions, request);
    const [engine, fallback] = [given.engine?.toLowerCase(), given.fallback];
    return { firstId, engine, fallback, ...termsOf(request, given, this.settings) };
  }
}

/** The deadline that a call asks for, before its key is known or its fields are checked. */
export async function peekDeadline(request: Request): Promise<number> {
  const body = await peekBody(request);
  const given = isJson(mediaTypeOf(request)) ? parseJson(request, body) : request.query;
  return Number((given as ResumeOptions | null)?.deadlineMs) || DEFAULT_DEADLINE_MS;
}

function termsOf(request: Request, given: ResumeOptions, settings: Settings): Terms {
  const async = /(^|,)\s*respond-async\s*($|[,;])/i.test(request.get('Prefer') ?? '');
  const deadlineMs = given.deadlineMs ?? DEFAULT_DEADLINE_MS;
  if (!async && deadlineMs > MAX_DEADLINE_MS) {
    throw invalidRequest(
      `deadlineMs above ${MAX_DEADLINE_MS} needs the header "Prefer: respond-async".`,
    );
  }
  const whenBusy = given.whenBusy ?? (async ? 'queue' : settings.whenBusy);
  return {
    policy: 'done',
    async,
    whenBusy,
    deadlineMs,
    deadline: clockStart(request) + deadlineMs,
  };
}

async function readJsonFields<T extends object>(type: Type<T>, request: Request): Promise<T> {
  const body = await readJson(request);
  const [stray] = Object.keys(request.query);
  if (stray !== undefined) throw invalidRequest(`With a JSON body, put "${stray}" in the body.`);
  return checkFields(type, body);
}

function withParams(query: Request['query']): object {
  if (typeof query.params !== 'string') return query;
  try {
    return { ...query, params: JSON.parse(query.params) as unknown };
  } catch {
    throw invalidRequest('params must be a JSON object, percent-encoded.');
  }
}

/** Fills in the defaults. A null field counts as left out. */
export function fieldsOf(given: NewRequest): Fields {
  if (given.pack === 'document' && (given.format ?? 'text') !== 'text') {
    throw invalidRequest('pack "document" is for plain text. Send the file with format "text".');
  }
  return {
    input: inputOf(given),
    format: given.format ?? 'text',
    sourceLang: canonicalLanguage(given.sourceLang ?? '') ?? null,
    targetLang: canonicalLanguage(given.targetLang ?? '') ?? null,
    engine: given.engine?.toLowerCase(),
    params: given.params ?? {},
    deadlineMs: given.deadlineMs ?? DEFAULT_DEADLINE_MS,
    maxSegmentCharacters: given.maxSegmentCharacters ?? DEFAULT_SEGMENT_CHARACTERS,
    newlines: given.newlines ?? 'split',
    fallback: given.fallback ?? 'none',
    pack: given.pack === 'document' ? given.pack : undefined,
    instruction: given.instruction?.trim() ? given.instruction : undefined,
    context: given.context?.trim() ? given.context : undefined,
    formality: given.formality ?? undefined,
  };
}

function inputOf({ text, segments }: NewRequest): Input {
  if (text != null && segments == null) return { text };
  if (segments != null && text == null) return { segments };
  throw invalidRequest('Send exactly one of text and segments.');
}
