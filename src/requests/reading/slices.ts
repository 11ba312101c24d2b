import { setImmediate } from 'node:timers/promises';

/** A millisecond or two of work. */
const SLICE_SEGMENTS = 1000;

/** Maps a request's segments a slice at a time, and lets other callers be served in between. */
export async function mapSlices<In, Out>(
  segments: In[],
  map: (slice: In[], at: number) => Out,
): Promise<Out[]> {
  const mapped: Out[] = [];
  for (let at = 0; at < segments.length; at += SLICE_SEGMENTS) {
    if (at > 0) await setImmediate();
    mapped.push(map(segments.slice(at, at + SLICE_SEGMENTS), at));
  }
  return mapped;
}
