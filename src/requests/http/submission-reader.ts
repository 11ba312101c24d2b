import type { MIMEType } from 'node:util';
import { Injectable, type PipeTransform } from '@nestjs/common';
import type { Request } from 'express';
import type { Caller } from '../../accounts/keys.service.js';
import { FILE_TYPES } from '../../documents/formats/index.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { isJson, mediaTypeOf, readBody, readJson } from '../../platform/http/body.js';
import { checkFields, checkQuery } from '../../platform/http/fields.js';
import {
  DEFAULT_DEADLINE_MS,
  DEFAULT_SEGMENT_CHARACTERS,
  type Fields,
  type Input,
  MAX_DEADLINE_MS,
  type Submission,
} from '../submission.js';
import { TextThreads } from '../text-threads/text-threads.js';
import { NewRequest, RequestOptions } from './request-fields.dto.js';

const MAX_KEY_LENGTH = 255;

/** Reads `POST /v1/requests`: JSON, or a file with the fields in the query string. */
@Injectable()
export class SubmissionReader implements PipeTransform {
  constructor(private readonly threads: TextThreads) {}

  async transform(request: Request & { caller: Caller }): Promise<Submission> {
    const { accountId } = request.caller;
    const async = /(^|,)\s*respond-async\s*($|[,;])/i.test(request.get('Prefer') ?? '');
    const idempotencyKey = request.get('Idempotency-Key');
    if (idempotencyKey === '' || (idempotencyKey?.length ?? 0) > MAX_KEY_LENGTH) {
      throw invalidRequest(`Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
    }
    const type = mediaTypeOf(request);
    const given = isJson(type)
      ? await readJsonRequest(request)
      : await this.readFile(accountId, request, type);
    const fields = fieldsOf(given);
    if (!async && fields.deadlineMs > MAX_DEADLINE_MS) {
      throw invalidRequest(
        `deadlineMs above ${MAX_DEADLINE_MS} needs the header "Prefer: respond-async".`,
      );
    }
    return { fields, policy: 'done', async, idempotencyKey };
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
    const text = await this.threads.run(
      accountId,
      'decode',
      await readBody(request),
      format,
      charset,
    );
    return { ...options, format, text };
  }
}

async function readJsonRequest(request: Request): Promise<NewRequest> {
  const body = await readJson(request);
  const [stray] = Object.keys(request.query);
  if (stray !== undefined) throw invalidRequest(`With a JSON body, put "${stray}" in the body.`);
  return checkFields(NewRequest, body);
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
  };
}

function inputOf({ text, segments }: NewRequest): Input {
  if (text != null && segments == null) return { text };
  if (segments != null && text == null) return { segments };
  throw invalidRequest('Send exactly one of text and segments.');
}
