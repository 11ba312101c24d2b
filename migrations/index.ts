import { FirstSchema1798156800000 } from './1798156800000-first-schema.js';
import { SegmentsByRequest1798207200000 } from './1798207200000-segments-by-request.js';

/** Listed, not found by a glob, so that they load the same from source and from a package. */
export const MIGRATIONS = [FirstSchema1798156800000, SegmentsByRequest1798207200000];
