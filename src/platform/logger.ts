import { ConsoleLogger, type LogLevel } from '@nestjs/common';
import type { Settings } from './settings/settings.js';

const LEVELS: LogLevel[] = ['debug', 'log', 'warn', 'error', 'fatal'];

/** Nest's account of its start-up: a line for each route, and errors that it also throws. */
const START_UP =
  /^(NestFactory|InstanceLoader|RoutesResolver|RouterExplorer|NestApplication|ExceptionHandler)$/;

/** One JSON object a line, or plain lines when the output is a terminal. */
export class AppLogger extends ConsoleLogger {
  constructor({ logLevel }: Settings) {
    const terminal = process.stdout.isTTY === true;
    super({
      prefix: 'Fanfold',
      json: !terminal,
      colors: terminal,
      compact: true,
      flattenParams: true,
      logLevels: LEVELS.slice(LEVELS.indexOf(logLevel === 'info' ? 'log' : logLevel)),
    });
  }

  override log(message: unknown, ...rest: unknown[]): void {
    if (!START_UP.test(String(rest.at(-1)))) super.log(message, ...rest);
  }

  override error(message: unknown, ...rest: unknown[]): void {
    if (!START_UP.test(String(rest.at(-1)))) super.error(message, ...rest);
  }
}
