import { Module } from '@nestjs/common';
import { Housekeeping } from './housekeeping.js';
import { RequestCloser } from './request-closer.js';

/** Every role closes the requests that it finds to be over. */
@Module({ providers: [RequestCloser], exports: [RequestCloser] })
export class ClosingModule {}

/** For the settler role. */
@Module({ imports: [ClosingModule], providers: [Housekeeping] })
export class HousekeepingModule {}
