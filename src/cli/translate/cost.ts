import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Fanfold,
  FanfoldError,
  type RequestSummary,
  type RequestView,
  SettledError,
} from '../../../clients/typescript/index.js';
import { inUnits } from '../output.js';

/** Also covers a worker's claim that raced the close, and that the first answer did not show. */
const POLL_MS = 250;

export function money(micros: bigint, currency = ''): string {
  return `${inUnits(String(micros))} ${currency}`.trim();
}

/** Adds up what the server bills for the requests that one run started. */
export class Cost {
  private readonly amounts = new Map<string, bigint>();
  /** Requests whose amount may yet grow. */
  private readonly open = new Set<string>();
  private currency: string | undefined;
  private hasUnknown = false;

  get micros(): bigint {
    return [...this.amounts.values()].reduce((sum, amount) => sum + amount, 0n);
  }

  /** Takes the latest view of a request. */
  note({ id, status, counts, amountMicros, currency }: RequestSummary): void {
    this.amounts.set(id, BigInt(amountMicros));
    this.currency = currency;
    if (status === 'active' || counts.done + counts.failed < counts.total) this.open.add(id);
    else this.open.delete(id);
  }

  /** A request may have been stored, but its id never arrived. */
  noteUnknown(): void {
    this.hasUnknown = true;
  }

  /** Segments that were running when their request closed are billed once they finish. */
  async waitUntilFinal(fanfold: Fanfold, signal: AbortSignal, onWait: () => void): Promise<void> {
    try {
      while (this.open.size > 0) {
        await sleep(POLL_MS, undefined, { signal });
        for (const id of [...this.open]) await this.refresh(fanfold, id, signal);
        if (this.open.size > 0) onWait();
      }
    } catch (error) {
      if (!signal.aborted && !(error instanceof FanfoldError)) throw error;
    }
  }

  describe(): string {
    const amount = money(this.micros, this.currency);
    if (this.open.size === 0 && !this.hasUnknown) return `Cost: ${amount}`;
    return `Cost: at least ${amount}. Work that may still be running is billed too.`;
  }

  private async refresh(fanfold: Fanfold, id: string, signal: AbortSignal): Promise<void> {
    try {
      const request = await fanfold.get(id, { signal });
      this.note(request);
      if (isFinal(request)) this.open.delete(id);
    } catch (error) {
      if (!(error instanceof SettledError)) throw error;
      this.amounts.set(id, BigInt(error.record.amountMicros));
      this.open.delete(id);
    }
  }
}

function isFinal({ status, segments }: RequestView): boolean {
  return status !== 'active' && !segments.some(({ running }) => running);
}
