import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';

/** Keys are random, so a fast hash is enough, and the time to look one up says nothing of the key. */
export function hashOf(secret: string): Buffer {
  return createHash('sha256').update(secret).digest();
}

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** A token that is not set matches nothing. */
export function matchesToken(given: string | undefined, token: string | undefined): boolean {
  if (given === undefined || token === undefined) return false;
  return timingSafeEqual(hashOf(given), hashOf(token));
}
