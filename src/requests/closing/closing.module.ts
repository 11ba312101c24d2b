import { Module } from '@nestjs/common';
import { BorrowedSegments } from './borrowed-segments.js';
import { RequestCloser } from './request-closer.js';

/** Every role closes the requests that it finds to be over. */
@Module({
  providers: [BorrowedSegments, RequestCloser],
  exports: [BorrowedSegments, RequestCloser],
})
export class ClosingModule {}
