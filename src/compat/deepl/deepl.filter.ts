import { Catch } from '@nestjs/common';
import type { Response } from 'express';
import { ProblemFilter } from '../../platform/http/problem.filter.js';
import type { Problem, ProblemCode } from '../../platform/http/problem.js';
import { EngineFailure, messageOf } from '../refusals.js';

const NAMES = { text: 'text', sourceLang: 'source_lang', targetLang: 'target_lang' };
const STATUS: Partial<Record<ProblemCode, number>> = { unauthorized: 403, quota_exceeded: 456 };
/** The client would send a call that gets a 5xx six times, and each would fail the same way. */
const ENGINE_FAILED = 422;

@Catch()
export class DeeplFilter extends ProblemFilter {
  protected override send(problem: Problem, response: Response): void {
    const status = problem instanceof EngineFailure ? ENGINE_FAILED : STATUS[problem.code];
    response.status(status ?? problem.status).json({ message: messageOf(problem, NAMES) });
  }
}
