import type { Request } from 'express';
import { DomainError } from '../errors.js';

const MIB = 1024 * 1024;
/** For the bodies that a process is reading or admitting, and the answers that it holds. */
const TOTAL_BYTES = 128 * MIB;
/** Of one account, or of all callers whose key is not known yet. */
const SHARE_BYTES = 64 * MIB;
/** Up to this size a call is always served, so that large ones cannot crowd out ordinary ones. */
const FREE_BYTES = 64 * 1024;

const held = new WeakMap<Request, { owner: string; bytes: number }>();
const heldByOwner = new Map<string, number>();
let total = 0;

/** Refuses unless `bytes` more would fit. */
export function assertMemory(request: Request, bytes: number): void {
  if (bytes + (held.get(request)?.bytes ?? 0) <= FREE_BYTES) return;
  const owned = heldByOwner.get(ownerOf(request)) ?? 0;
  if (total + bytes <= TOTAL_BYTES && owned + bytes <= SHARE_BYTES) return;
  throw new DomainError(
    'overloaded',
    'This node holds its limit of large bodies and answers. Nothing is billed. Try again shortly.',
  );
}

/** Counts `bytes` until `releaseMemory`, or until the response has closed. */
export function holdMemory(request: Request, bytes: number): void {
  assertMemory(request, bytes);
  if (request.res?.closed) return;
  let entry = held.get(request);
  if (entry === undefined) {
    held.set(request, (entry = { owner: ownerOf(request), bytes: 0 }));
    request.res?.once('close', () => releaseMemory(request));
  }
  entry.bytes += bytes;
  count(entry.owner, bytes);
}

export function releaseMemory(request: Request): void {
  const entry = held.get(request);
  held.delete(request);
  if (entry) count(entry.owner, -entry.bytes);
}

function ownerOf(request: Request & { caller?: { accountId: string } }): string {
  return held.get(request)?.owner ?? request.caller?.accountId ?? '';
}

function count(owner: string, bytes: number): void {
  total += bytes;
  const owned = (heldByOwner.get(owner) ?? 0) + bytes;
  if (owned === 0) heldByOwner.delete(owner);
  else heldByOwner.set(owner, owned);
}
