import { type Fanfold, type RequestSummary, SettledError } from '../shared/client.js';

export interface Bill {
  id: string;
  inputCharacters: number;
  amountMicros: string;
}

/** What a request and its resumes cost. Each bills only the segments that it ran itself. */
export class Bills {
  private readonly byId: Map<string, Bill>;

  constructor(bills: Bill[] = []) {
    this.byId = new Map(bills.map((bill) => [bill.id, bill]));
  }

  get all(): Bill[] {
    return [...this.byId.values()];
  }

  get inputCharacters(): number {
    return this.all.reduce((sum, bill) => sum + bill.inputCharacters, 0);
  }

  get amountMicros(): bigint {
    return this.all.reduce((sum, bill) => sum + BigInt(bill.amountMicros), 0n);
  }

  has(id: string | undefined): boolean {
    return id !== undefined && this.byId.has(id);
  }

  note({ id, usage, amountMicros }: RequestSummary): void {
    this.raise({ id, inputCharacters: usage.inputCharacters, amountMicros });
  }

  /** Reads the requests that `last` resumes. Their late segments may have added to their bills. */
  async readEarlier(fanfold: Fanfold, last: RequestSummary, signal: AbortSignal): Promise<void> {
    for (let id = last.resumedFrom; id !== undefined;) {
      try {
        const path = `/v1/requests/${id}`;
        const query = { view: 'summary' };
        const request: RequestSummary = await fanfold.call('GET', path, { query, signal });
        this.note(request);
        id = request.resumedFrom;
      } catch (error) {
        if (!(error instanceof SettledError)) throw error;
        return this.noteSettled(error);
      }
    }
  }

  noteSettled({ record: { requestId, inputCharacters, amountMicros } }: SettledError): void {
    this.raise({ id: requestId, inputCharacters, amountMicros });
  }

  /** A bill only grows, so a lower figure is from a reply that was overtaken. */
  private raise(bill: Bill): void {
    const known = this.byId.get(bill.id);
    if (!known || bill.inputCharacters >= known.inputCharacters) this.byId.set(bill.id, bill);
  }
}
