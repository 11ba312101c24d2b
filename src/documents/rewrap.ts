import type { Wrap } from './layout.js';

const DASH = /[-–—]/;

/**
 * Chooses which spaces of a result become line ends, at about the same places as in the source.
 * A line that began with a speaker's dash does so again if it can.
 */
export function rewrap(source: string, result: string, wraps: Wrap[]): Map<number, string> {
  const spaces = Array.from(result.matchAll(/(?<=\S) (?=\S)(?!\/>)/g), ({ index }) => index);
  const chosen = new Map<number, string>();
  let next = 0;
  for (const [written, position] of wraps) {
    const ideal = (position * result.length) / source.length;
    const distance = (at: number): number => Math.abs((spaces[at] ?? Infinity) - ideal);
    let best = DASH.test(source.charAt(position + 1)) ? nextDash(result, spaces, next) : undefined;
    if (best === undefined) for (best = next; distance(best + 1) < distance(best);) best++;
    const space = spaces[best];
    if (space === undefined) break;
    chosen.set(space, written);
    next = best + 1;
  }
  return chosen;
}

/** A line of dialogue is short, so the search is too. */
function nextDash(result: string, spaces: number[], from: number): number | undefined {
  const found = spaces.slice(from, from + 30).findIndex((at) => DASH.test(result.charAt(at + 1)));
  return found < 0 ? undefined : from + found;
}
