/** The places that one request's segments take in an engine's line. */
export interface Stretch {
  segments: number;
  firstPlace: number;
  lastPlace: number;
}

/** Requests within a factor of four in size share a lane: 1 to 3 segments, 4 to 15, and so on. */
export function laneOf(segments: number): number {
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
export function findStretch(segments: number, head: number, active: Stretch[]): Stretch {
  const lane = laneOf(segments);
  const waiting = active.filter(({ lastPlace }) => lastPlace >= head);
  // An account that uses several lanes spreads each of them thinner.
  const step = new Set([lane, ...waiting.map((other) => laneOf(other.segments))]).size;
  const ahead = waiting
    .filter((other) => laneOf(other.segments) === lane)
    .sort((a, b) => a.firstPlace - b.firstPlace);

  let after = head;
  for (const other of ahead) {
    if (after + segments * step < other.firstPlace) break;
    after = Math.max(after, other.lastPlace);
  }
  return { segments, firstPlace: after + step, lastPlace: after + segments * step };
}

export function placeOf(index: number, { segments, firstPlace, lastPlace }: Stretch): number {
  return index === 0
    ? firstPlace
    : firstPlace + (index * (lastPlace - firstPlace)) / (segments - 1);
}
