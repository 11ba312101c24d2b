import { STATUS_CODES } from 'node:http';
import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
} from '@nestjs/common';
import type { Response } from 'express';
import { DatabaseUnavailableError } from '../../database/errors.js';
import { metrics } from '../metrics.js';
import { DocumentError } from '../../documents/document.js';
import { Problem } from './problem.js';

const logger = new Logger('Http');

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof DocumentError) return new Problem(error.code, error.message);
  if (error instanceof DatabaseUnavailableError) {
    logger.warn('the database is unavailable', { cause: error.message });
    return new Problem('unavailable', 'The database is unavailable. Try again shortly.');
  }
  if (error instanceof HttpException && error.getStatus() === 404) {
    return new Problem('not_found', 'There is no such route. /docs lists them all.');
  }
  if (error instanceof URIError || (error instanceof HttpException && error.getStatus() < 500)) {
    return new Problem('invalid_request', error.message);
  }
  logger.error('unexpected error', { cause: error instanceof Error ? error.stack : typeof error });
  return new Problem('internal_error', "Something went wrong. The server's log has the cause.");
}

export function problemBody(problem: Problem): object {
  const { status, code, message: detail, members } = problem;
  return { type: 'about:blank', title: STATUS_CODES[status], status, code, detail, ...members };
}

/** Answers every error in the form of RFC 9457. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const response = host.switchToHttp().getResponse<Response>();
    const problem = asProblem(error);
    metrics.refusals.inc({ code: problem.code });
    // Breaking the connection is the only way left to say that a body is incomplete.
    if (response.headersSent) return void response.destroy();
    if (problem.status === 429 || problem.status === 503) {
      response.set('Retry-After', String(problem.members.retryAfterSeconds ?? 1));
    }
    this.send(problem, response);
  }

  protected send(problem: Problem, response: Response): void {
    if (problem.status === 401) response.set('WWW-Authenticate', 'Bearer');
    response.status(problem.status).type('application/problem+json').json(problemBody(problem));
  }
}
