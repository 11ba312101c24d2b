/** The places that one request's segments take in an engine's line. */
export interface PositionRange {
  segments: number;
  firstPosition: number;
  lastPosition: number;
}

/** Requests within a factor of four in size share a lane: 1 to 3 segments, 4 to 15, and so on. */
export function sizeClassOf(segments: number): number {
  return Math.floor(Math.log2(Math.max(segments, 1)) / 2);
}

/**
 * Places a request, given the head of the line and its account's active requests.
 *
 * Every account starts from the head, so accounts interleave however much each has queued. So do
 * the lanes of one account, which is why a small request passes a large one. Within a lane, a
 * request takes the first free stretch, so that many small requests weigh no more than a large one.
 * New places are always behind the head, so whatever waits does advance.
 */
export function findRange(segments: number, head: number, active: PositionRange[]): PositionRange {
  const lane = sizeClassOf(segments);
  const waiting = active.filter(({ lastPosition }) => lastPosition >= head);
  // An account that uses several lanes spreads each of them thinner.
  const step = new Set([lane, ...waiting.map((other) => sizeClassOf(other.segments))]).size;
  const ahead = waiting
    .filter((other) => sizeClassOf(other.segments) === lane)
    .sort((a, b) => a.firstPosition - b.firstPosition);

  let after = head;
  for (const other of ahead) {
    if (after + segments * step < other.firstPosition) break;
    after = Math.max(after, other.lastPosition);
  }
  return { segments, firstPosition: after + step, lastPosition: after + segments * step };
}

export function positionOf(
  index: number,
  { segments, firstPosition, lastPosition }: PositionRange,
): number {
  return index === 0
    ? firstPosition
    : firstPosition + (index * (lastPosition - firstPosition)) / (segments - 1);
}
