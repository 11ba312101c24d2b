import { CommanderError } from 'commander';
import { DomainError } from '../platform/errors.js';
import { SetupError } from '../platform/settings/env.js';
import { complain } from './output.js';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 } as const;

/** A command cannot go on. The message names the cause, and is shown without a stack. */
export class Failure extends Error {}

/** The command line itself is wrong. */
export class UsageError extends Failure {}

/** Says what went wrong, and returns the exit code for it. */
export function report(error: unknown): number {
  // Commander has printed its message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof Failure || error instanceof DomainError) complain(error.message);
  else console.error(error instanceof SetupError ? `fanfold: ${error.message}` : error);
  const badField = error instanceof DomainError && error.code === 'invalid_request';
  return badField || error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

/** A reader that has seen enough, as `head` does, is no failure. A full disk is one. */
export function exitWhenOutputFails(): void {
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') process.exit();
    process.exit(report(new Failure(`Cannot write to standard output: ${message}`)));
  });
}

export function orFail<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Failure(`Cannot ${what}: ${(error as Error).message}`);
  }
}
