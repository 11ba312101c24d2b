/** Monotonic, yet comparable with the times that the database on this machine stores. */
export function now() {
  return performance.timeOrigin + performance.now();
}
