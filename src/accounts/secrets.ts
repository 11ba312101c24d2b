import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newKey(): string {
  return `ff_${randomBytes(24).toString('base64url')}`;
}

/** Keys are random, so a fast hash is enough, and the time to look one up says nothing of the key. */
export function hashOf(secret: string): Buffer {
  return createHash('sha256').update(secret).digest();
}

/** A token that is not set matches nothing. */
export function matchesToken(given: string | undefined, token: string | undefined): boolean {
  if (given === undefined || token === undefined) return false;
  return timingSafeEqual(hashOf(given), hashOf(token));
}
