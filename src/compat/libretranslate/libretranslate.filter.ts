import { Catch } from '@nestjs/common';
import type { Response } from 'express';
import type { DomainError, ErrorCode } from '../../platform/errors.js';
import { ProblemFilter } from '../../platform/http/problem.filter.js';
import { messageOf } from '../refusals.js';

const NAMES = { text: 'q', sourceLang: 'source', targetLang: 'target' };
/** A spent quota is not a 429, which clients take as a reason to try again soon. */
const STATUS: Partial<Record<ErrorCode, number>> = {
  unauthorized: 403,
  quota_exceeded: 403,
  too_large: 400,
  unsupported_media_type: 400,
};

@Catch()
export class LibreTranslateFilter extends ProblemFilter {
  protected override send(error: DomainError, response: Response): void {
    const status = STATUS[error.code] ?? response.statusCode;
    response.status(status).json({ error: messageOf(error, NAMES) });
  }
}
