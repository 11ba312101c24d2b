import type { ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { byDeadline, DATABASE_GRACE_MS } from '../deadline.js';
import { withTimeout } from '../with-timeout.js';
import { clockStart } from './read-body.js';

/** The `deadlineMs` of a call whose fields are not checked yet. Undefined if it has none. */
export type DeadlineOf = (request: Request) => number | undefined | Promise<number>;

/** Marks a route whose caller has a deadline, which then also bounds the look-up of the key. */
export const HasDeadline = Reflector.createDecorator<DeadlineOf>();

/** The deadline is looked at only if `lookup` is slow, since that may mean reading the body. */
export async function lookUpInTime<T>(context: ExecutionContext, lookup: Promise<T>): Promise<T> {
  const deadlineOf = new Reflector().get<DeadlineOf | undefined>(
    HasDeadline.KEY,
    context.getHandler(),
  );
  if (deadlineOf === undefined) return lookup;
  const request = context.switchToHttp().getRequest<Request>();
  const slowAt = clockStart(request) + DATABASE_GRACE_MS / 2;
  return withTimeout<T | Promise<T>>(slowAt - performance.now(), lookup, async () => {
    const deadlineMs = await deadlineOf(request);
    return deadlineMs === undefined ? lookup : byDeadline(clockStart(request) + deadlineMs, lookup);
  });
}
