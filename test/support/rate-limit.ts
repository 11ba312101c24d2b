/** An upstream's token bucket. The function that it returns says whether a call is allowed now. */
export function rateLimit(perSecond: number, burst: number) {
  let [tokens, filledAt] = [burst, performance.now()];
  return () => {
    const now = performance.now();
    tokens = Math.min(burst, tokens + ((now - filledAt) / 1000) * perSecond);
    filledAt = now;
    if (tokens < 1) return false;
    tokens--;
    return true;
  };
}
