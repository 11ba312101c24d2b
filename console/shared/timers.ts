export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Rejects with a `TimeoutError` if the work hangs, whether or not the work heeds its signal. */
export function withTimeout<T>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const either = AbortSignal.any([signal, AbortSignal.timeout(ms)]);
  return new Promise((resolve, reject) => {
    either.addEventListener('abort', () => reject(either.reason as Error));
    work(either).then(resolve, reject);
  });
}
