import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for a truthy value and returns it. */
export async function until(look, timeoutMs = 30_000) {
  const giveUpAt = performance.now() + timeoutMs;
  for (;;) {
    const value = await look();
    if (value) return value;
    if (performance.now() > giveUpAt) throw new Error(`Still false after ${timeoutMs} ms: ${look}`);
    await sleep(25);
  }
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
