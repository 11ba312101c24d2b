import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { Controller, Get, Param, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';
import { DomainError } from '../../platform/errors.js';
import { Access } from '../../platform/http/access.js';

const FOLDER = join(dirname(createRequire(import.meta.url).resolve('#package.json')), 'console');

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With no policy allowed, the browser refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-cache',
};

/** Serves the page from memory, so no path from a caller ever reaches the file system. */
@ApiExcludeController()
@Access('open')
@Controller()
export class ConsoleController {
  private readonly files = new Map(
    readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name))]),
  );

  @Get()
  page(@Res() response: Response): void {
    this.file('index.html', response);
  }

  @Get('console/:name')
  file(@Param('name') name: string, @Res() response: Response): void {
    const body = this.files.get(name);
    if (body === undefined) throw new DomainError('not_found', 'The console has no such file.');
    response.set(HEADERS).type(extname(name)).send(body);
  }
}
