import { Injectable, type PipeTransform } from '@nestjs/common';
import type { Request } from 'express';
import { FILE_TYPES, Format, formatNamed, FORMATS } from '../../documents/formats/index.js';
import { parseOrUndefined } from '../../documents/syntax/json.js';
import { byDeadline } from '../../platform/deadline.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { isJson, mediaTypeOf, parseJson, readJsonFields } from '../../platform/http/body.js';
import { checkQuery } from '../../platform/http/fields.js';
import { idempotencyKeyOf } from '../../platform/http/idempotency-key.js';
import { MAX_BODY_MIB, MAX_FILE_MIB, peekBody, readBody } from '../../platform/http/read-body.js';
import { Settings } from '../../platform/settings/settings.js';
import { Preflights } from '../admission/preflight.js';
import { Uploads } from '../files/uploads.js';
import type { Fields, ServingOptions, Submission } from '../submission.js';
import { NewRequest, RequestOptions, type ResumeOptions } from './request-fields.dto.js';
import { fieldsOf } from './request-fields.js';
import { defaultDeadlineMs, servingOptionsOf } from './serving-options.js';

export const ANY_FILE = 'application/octet-stream';

/** Reads `POST /v1/requests`: JSON, or a file with the fields in the query string. */
@Injectable()
export class SubmissionReader implements PipeTransform {
  constructor(
    private readonly uploads: Uploads,
    private readonly preflights: Preflights,
    private readonly settings: Settings,
  ) {}

  async transform(request: Request): Promise<Submission> {
    const idempotencyKey = idempotencyKeyOf(request);
    const read = await (isJson(mediaTypeOf(request))
      ? this.readJson(request)
      : this.readFile(request));
    return { ...read, idempotencyKey, preflight: this.preflights.of(request) };
  }

  private async readJson(request: Request): Promise<ServingOptions & { fields: Fields }> {
    const given = await readJsonFields(NewRequest, request);
    return { fields: fieldsOf(given), ...servingOptionsOf(request, given, this.settings) };
  }

  private async readFile(request: Request): Promise<ServingOptions & { fields: Fields }> {
    const type = mediaTypeOf(request);
    if (!FILE_TYPES.has(type?.essence ?? '') && type?.essence !== ANY_FILE) {
      throw new DomainError(
        'unsupported_media_type',
        `Content-Type must be application/json, or for a file ${[...FILE_TYPES.keys()].join(', ')}, ` +
          `or ${ANY_FILE} with format in the query.`,
      );
    }
    const options = checkQuery(RequestOptions, withObjects(request.query));
    const format = formatOfBody(request);
    if (format === undefined) {
      throw new DomainError(
        'unsupported_media_type',
        `With ${ANY_FILE}, name the file's format in the query, as in ?format=docx.`,
      );
    }
    const charset = type?.params.get('charset') ?? undefined;
    const bytes = await readBody(request, maxMibOf(format));
    const serving = servingOptionsOf(request, options, this.settings);
    const reading = this.uploads.read(bytes, format, {
      ...options,
      charset,
    });
    return {
      ...serving,
      fields: fieldsOf({ ...options, format }, await byDeadline(serving.deadline, reading)),
    };
  }
}

function formatOfBody(request: Request): Format | undefined {
  const named = FORMATS.find((format) => format === request.query.format);
  return named ?? FILE_TYPES.get(mediaTypeOf(request)?.essence ?? '');
}

function maxMibOf(format: Format | undefined): number {
  return format && formatNamed(format).binary ? MAX_FILE_MIB : MAX_BODY_MIB;
}

/** The deadline that a call asks for, before its key is known or its fields are checked. */
export async function peekDeadline(request: Request): Promise<number> {
  const body = await peekBody(request, maxMibOf(formatOfBody(request)));
  const given = isJson(mediaTypeOf(request)) ? parseJson(request, body) : request.query;
  return Number((given as ResumeOptions | null)?.deadlineMs) || defaultDeadlineMs(request);
}

function withObjects(query: Request['query']): object {
  const fields: Record<string, unknown> = { ...query };
  for (const name of ['params', 'schema']) {
    const json = fields[name];
    if (typeof json !== 'string') continue;
    fields[name] = parseOrUndefined(json);
    if (fields[name] === undefined) {
      throw invalidRequest(`${name} must be a JSON object, percent-encoded.`);
    }
  }
  return fields;
}
