import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for a truthy value and returns it. */
export async function until<T>(
  look: () => T | Promise<T>,
  timeoutMs = 30_000,
): Promise<NonNullable<T>> {
  const giveUpAt = performance.now() + timeoutMs;
  for (;;) {
    const value = await look();
    if (value) return value;
    if (performance.now() > giveUpAt) throw new Error(`Still false after ${timeoutMs} ms: ${look}`);
    await sleep(25);
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
