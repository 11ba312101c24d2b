const SHARE = { calm: 0.7, overloaded: 0.3 };
/** With so many other accounts refused lately, the engine counts as fully overloaded. */
const CROWD = 4;
const LATELY_MS = 15_000;

/**
 * How much of a request's spare time the work ahead of it may take. The rest is for other accounts'
 * later requests, which are positioned ahead of it. So the share shrinks while this node refuses
 * many accounts. One account that floods changes nothing for the others.
 */
class Margin {
  /** When each of the latest accounts was refused, the oldest first. */
  private readonly refusedAt = new Map<string, number>();

  get hasRefusedLately(): boolean {
    return [...this.refusedAt.values()].some((at) => at > performance.now() - LATELY_MS);
  }

  shareFor(accountId: string): number {
    const since = performance.now() - LATELY_MS;
    const others = [...this.refusedAt].filter(([id, at]) => id !== accountId && at > since).length;
    const overload = Math.min(Math.max(others - 1, 0) / (CROWD - 1), 1);
    return SHARE.calm - overload * (SHARE.calm - SHARE.overloaded);
  }

  refused(accountId: string): void {
    this.refusedAt.delete(accountId);
    this.refusedAt.set(accountId, performance.now());
    const [oldest = ''] = this.refusedAt.keys();
    if (this.refusedAt.size > CROWD + 1) this.refusedAt.delete(oldest);
  }
}

const margins = new Map<string, Margin>();

export function marginOf(engine: string): Margin {
  const margin = margins.get(engine) ?? new Margin();
  margins.set(engine, margin);
  return margin;
}
