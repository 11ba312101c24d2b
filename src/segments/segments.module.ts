import { Module } from '@nestjs/common';
import { SegmentQueue } from './segment-queue.js';

@Module({ providers: [SegmentQueue], exports: [SegmentQueue] })
export class SegmentsModule {}
