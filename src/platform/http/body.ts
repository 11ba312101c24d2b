import { MIMEType } from 'node:util';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';
import { DomainError, invalidRequest } from '../errors.js';
import { MAX_SEGMENTS } from '../limits.js';
import { readBody } from './read-body.js';

/** Far more than a request can use. Millions of tiny values would take seconds to parse. */
const MAX_JSON_VALUES = 50_000;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function mediaTypeOf(request: Request): MIMEType | undefined {
  try {
    return new MIMEType(request.get('Content-Type') ?? '');
  } catch {
    return undefined;
  }
}

export function isJson(type: MIMEType | undefined): boolean {
  return /^application\/(.*\+)?json$/.test(type?.essence ?? '');
}

export async function readJson(request: Request): Promise<unknown> {
  return parseJson(request, await readBody(request));
}

/** An empty body counts as an empty object. */
export function parseJson(request: Request, body: Buffer): unknown {
  if (body.length === 0) return {};
  if (!isJson(mediaTypeOf(request))) {
    throw new DomainError(
      'unsupported_media_type',
      'Send the body as Content-Type: application/json.',
    );
  }
  if (body.length > MAX_JSON_VALUES && hasTooManyValues(body)) {
    throw new DomainError(
      'too_large',
      `The body is over the limit of ${MAX_JSON_VALUES.toLocaleString('en')} JSON values. ` +
        `A request takes up to ${MAX_SEGMENTS.toLocaleString('en')} strings.`,
    );
  }
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw invalidRequest(`The body is not JSON in UTF-8: ${String(error)}`);
  }
}

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

function hasTooManyValues(json: Buffer): boolean {
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length && values <= MAX_JSON_VALUES; at++) {
    const byte = json[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inString = !inString;
    else if (!inString && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++;
  }
  return values > MAX_JSON_VALUES;
}

/** The whole request, for a pipe that reads its body and headers. */
export const HttpRequest = createParamDecorator((_: unknown, context: ExecutionContext) =>
  context.switchToHttp().getRequest<Request>(),
);

/** A JSON body, which `FieldsPipe` then checks against the parameter's class. */
export const JsonBody = createParamDecorator((_: unknown, context: ExecutionContext) =>
  readJson(context.switchToHttp().getRequest<Request>()),
);
