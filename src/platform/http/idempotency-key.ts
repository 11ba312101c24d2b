import type { Request } from 'express';
import { invalidRequest } from '../errors.js';

const MAX_KEY_LENGTH = 255;

export function idempotencyKeyOf(request: Request): string | undefined {
  const key = uncheckedIdempotencyKeyOf(request);
  if (key !== '' && (key?.length ?? 0) <= MAX_KEY_LENGTH) return key;
  throw invalidRequest(`Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters.`);
}

export function uncheckedIdempotencyKeyOf(request: Request): string | undefined {
  return request.get('Idempotency-Key');
}
