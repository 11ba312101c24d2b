import type { Request } from 'express';
import { invalidRequest } from '../../platform/errors.js';
import { clockStart } from '../../platform/http/read-body.js';
import type { Settings } from '../../platform/settings/settings.js';
import {
  DEFAULT_ASYNC_DEADLINE_MS,
  DEFAULT_DEADLINE_MS,
  MAX_DEADLINE_MS,
  type ServingOptions,
} from '../submission.js';
import type { ResumeOptions } from './request-fields.dto.js';

function isAsync(request: Request): boolean {
  return /(^|,)\s*respond-async\s*($|[,;])/i.test(request.get('Prefer') ?? '');
}

export function defaultDeadlineMs(request: Request): number {
  return isAsync(request) ? DEFAULT_ASYNC_DEADLINE_MS : DEFAULT_DEADLINE_MS;
}

export function servingOptionsOf(
  request: Request,
  given: ResumeOptions,
  settings: Settings,
): ServingOptions {
  const async = isAsync(request);
  const deadlineMs = given.deadlineMs ?? defaultDeadlineMs(request);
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
    retentionMs: given.retentionMs ?? undefined,
  };
}
