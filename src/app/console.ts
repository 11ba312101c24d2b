import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { NestExpressApplication } from '@nestjs/platform-express';
import express, { type Response } from 'express';

const PACKAGE_FOLDER = dirname(createRequire(import.meta.url).resolve('#package.json'));
const FOLDER = join(PACKAGE_FOLDER, 'dist/console');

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

/** Serves the page at `/` and its files under `/console`, to anyone. */
export function serveConsole(app: NestExpressApplication): void {
  const setHeaders = (response: Response): void => void response.set(HEADERS);
  const files = express.static(FOLDER, { setHeaders, redirect: false });
  app.use(express.Router().get('/', files).use('/console', files));
}
