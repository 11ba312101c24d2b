import { Module } from '@nestjs/common';
import { RequestCloser } from './request-closer.js';

/** Every role closes the requests that it finds to be over. */
@Module({ providers: [RequestCloser], exports: [RequestCloser] })
export class ClosingModule {}
