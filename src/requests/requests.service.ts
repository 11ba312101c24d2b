import { Injectable, Logger } from '@nestjs/common';
import type { Caller } from '../accounts/keys.service.js';
import { retryWhileUnavailable } from '../database/retry-while-unavailable.js';
import { DatabaseUnavailableError } from '../platform/errors.js';
import { metrics } from '../platform/metrics.js';
import { withTimeout } from '../platform/with-timeout.js';
import { Admission } from './admission/admission.js';
import { RequestCloser } from './closing/request-closer.js';
import { outcomeUnknown, PATIENCE_MS } from './patience.js';
import { RequestReader, type Scope } from './reading/request-reader.js';
import type { RequestSnapshot } from './reading/view.js';
import type { RequestSummary, RequestView } from './reading/view.dto.js';
import type { AdmittedRequest, Submission } from './submission.js';
import { FanIn, type Follower } from './waiting/fan-in.js';
import { type Ending, type Wait, WaiterRegistry } from './waiting/waiter-registry.js';

/** Reading a large request takes time even on a healthy server. */
const PATIENCE_MS_A_SEGMENT = 0.25;

/** A caller on an open connection. */
export interface Waiter {
  onHangUp(listener: () => void): void;
  /** Present if the caller wants each segment as it ends. */
  follow?(request: RequestSummary): Follower;
}

/** What callers do with requests: submit, wait and cancel. */
@Injectable()
export class RequestsService {
  private readonly logger = new Logger(RequestsService.name);

  constructor(
    private readonly admission: Admission,
    private readonly room: WaiterRegistry,
    private readonly fanIn: FanIn,
    private readonly closer: RequestCloser,
    private readonly reader: RequestReader,
  ) {}

  async submit(caller: Caller, submission: Submission): Promise<RequestView> {
    this.room.assertOpen();
    const ticket = await this.admit(caller, submission);
    metrics.requests.inc({ outcome: 'accepted' });
    const { stored, segments, deadline } = ticket;
    // Reading a large document back would hold up other callers. One that is over needs closing.
    if (stored && segments > 0 && performance.now() < deadline) return this.reader.show(stored);
    const read = (): Promise<RequestSnapshot> => this.reader.read({}, ticket.id);
    return this.reader.show(await this.insist(ticket, performance.now(), read));
  }

  submitAndWait(caller: Caller, submission: Submission, waiter: Waiter): Promise<RequestView> {
    return this.room.seat(caller.accountId, async (seat) => {
      const stopClock = metrics.latency.startTimer();
      waiter.onHangUp(() => seat.end('hang-up'));
      const ticket = await this.admit(caller, submission);
      const { id, deadline } = ticket;
      const follower = waiter.follow?.(
        await this.insist(ticket, deadline, () => this.reader.summary({}, id)),
      );
      const ending = await this.wait(id, seat, deadline - performance.now(), follower);
      const view = await this.reader.show(await this.conclude(ticket, ending, submission));
      stopClock({ engine: view.engine });
      metrics.requests.inc({ outcome: outcomeOf(view) });
      return view;
    });
  }

  /** Follows a request without owning it: hanging up cancels nothing. */
  watch(
    scope: Scope & Pick<Caller, 'accountId'>,
    id: string,
    waiter: Waiter,
  ): Promise<RequestView> {
    return this.room.seat(scope.accountId, async (seat) => {
      waiter.onHangUp(() => seat.end('hang-up'));
      const request = await this.reader.summary(scope, id);
      await this.wait(id, seat, await this.reader.msLeft(request), waiter.follow?.(request));
      return this.reader.view(scope, id);
    });
  }

  async cancel(scope: Scope, id: string): Promise<RequestView> {
    const { status } = await this.reader.find(scope, id);
    if (status === 'active') await this.closer.close(id, 'cancelled');
    return this.reader.view(scope, id);
  }

  private async admit(caller: Caller, submission: Submission): Promise<AdmittedRequest> {
    const ticket = await this.admission.admit(caller, submission);
    this.logger.debug('admitted', { requestId: ticket.id, ...caller, segments: ticket.segments });
    return ticket;
  }

  private async wait(id: string, seat: Wait, ms: number, follower?: Follower): Promise<Ending> {
    const stopWatching = this.fanIn.watch(id, () => seat.end('over'), follower);
    // A timer may fire a millisecond early, when the database would not yet agree that time is up.
    const ending = await withTimeout<Ending>(ms + 2, seat.ended, () => 'deadline');
    stopWatching();
    return ending;
  }

  private conclude(
    ticket: AdmittedRequest,
    ending: Ending,
    submission: Submission,
  ): Promise<RequestSnapshot> {
    const { id, deadline, joined } = ticket;
    // With an idempotency key the caller can come back for the result, so the work goes on. Nor
    // does one node's shutdown end a request that was admitted for another caller.
    const goesOn =
      (ending === 'hang-up' && submission.idempotencyKey !== undefined) ||
      (ending === 'shutdown' && joined);
    return this.insist(ticket, ending === 'shutdown' ? performance.now() : deadline, async () => {
      if (!goesOn) await this.closer.close(id, ending === 'hang-up' ? 'cancelled' : 'completed');
      return this.reader.read({}, id);
    });
  }

  /** Retries through an outage until `until`. The request is admitted, so a plain 503 would lie. */
  private insist<T>(
    { id, segments }: AdmittedRequest,
    until: number,
    work: () => Promise<T>,
  ): Promise<T> {
    const giveUpAt =
      Math.max(until, performance.now()) + PATIENCE_MS + segments * PATIENCE_MS_A_SEGMENT;
    const tries = retryWhileUnavailable(giveUpAt, work).catch((error: unknown) => {
      throw error instanceof DatabaseUnavailableError ? outcomeUnknown(id) : error;
    });
    return withTimeout(giveUpAt - performance.now(), tries, () => {
      throw outcomeUnknown(id);
    });
  }
}

function outcomeOf({ status, partial }: RequestView): string {
  if (status === 'active') return 'abandoned';
  return status === 'completed' && partial ? 'partial' : status;
}
