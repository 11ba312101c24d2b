const SHARE = { calm: 0.7, overloaded: 0.3 };
/** With this part of the latest requests refused, the engine counts as fully overloaded. */
const OVERLOADED_AT = 0.2;
/** The weight of the latest request, and how soon the earlier ones fade if no more come. */
const WEIGHT = 0.05;
const FADE_MS = 30_000;

/**
 * How much of a request's spare time the work ahead of it may take. The rest is for other accounts'
 * later requests, which are positioned ahead of it. In an overload there are many of those, and a
 * short queue keeps the slots just as busy. So the share shrinks while this node refuses requests.
 */
class Margin {
  private refused = 0;
  private recordedAt = 0;

  get share(): number {
    const overload = Math.min(this.refusedLately / OVERLOADED_AT, 1);
    return SHARE.calm - overload * (SHARE.calm - SHARE.overloaded);
  }

  record(refused: boolean): void {
    this.refused = (1 - WEIGHT) * this.refusedLately + (refused ? WEIGHT : 0);
    this.recordedAt = performance.now();
  }

  private get refusedLately(): number {
    return this.refused * Math.exp((this.recordedAt - performance.now()) / FADE_MS);
  }
}

const margins = new Map<string, Margin>();

export function marginOf(engine: string): Margin {
  const margin = margins.get(engine) ?? new Margin();
  margins.set(engine, margin);
  return margin;
}
