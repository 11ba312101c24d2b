import { Injectable, Logger } from '@nestjs/common';
import type { Caller } from '../accounts/keys.service.js';
import type { Scope } from '../database/repositories/request.repository.js';
import { metrics } from '../platform/metrics.js';
import { withTimeout } from '../platform/with-timeout.js';
import { Admission } from './admission/admission.js';
import { RequestCloser } from './closing/request-closer.js';
import { RequestReader } from './reading/request-reader.js';
import type { RequestSnapshot } from './reading/view.js';
import type { RequestSummary, RequestView } from './reading/view.dto.js';
import { retryAfterAdmission } from './retry-after-admission.js';
import type { AdmittedRequest, Submission } from './submission.js';
import { FanIn, type Follower } from './waiting/fan-in.js';
import { type Wait, type WaitEnd, WaiterRegistry } from './waiting/waiter-registry.js';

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
    private readonly waiters: WaiterRegistry,
    private readonly fanIn: FanIn,
    private readonly closer: RequestCloser,
    private readonly reader: RequestReader,
  ) {}

  async submit(caller: Caller, submission: Submission): Promise<RequestView> {
    this.waiters.assertOpen();
    const admitted = await this.admit(caller, submission);
    metrics.requests.inc({ outcome: 'accepted' });
    const { stored, segments, deadline } = admitted;
    // Reading a large document back would hold up other callers. One that is over needs closing.
    if (stored && segments > 0 && performance.now() < deadline) return this.reader.show(stored);
    const read = (): Promise<RequestSnapshot> => this.reader.read({}, admitted.id);
    return this.reader.show(await retryAfterAdmission(admitted, performance.now(), read));
  }

  submitAndWait(caller: Caller, submission: Submission, waiter: Waiter): Promise<RequestView> {
    return this.waiters.register(caller.accountId, async (wait) => {
      const stopClock = metrics.latency.startTimer();
      waiter.onHangUp(() => wait.end('hang-up'));
      const admitted = await this.admit(caller, submission);
      const { id, deadline } = admitted;
      const follower = waiter.follow?.(
        await retryAfterAdmission(admitted, deadline, () => this.reader.summary({}, id)),
      );
      const end = await this.waitFor(id, wait, deadline - performance.now(), follower);
      const view = await this.reader.show(await this.closeAndRead(admitted, end, submission));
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
    return this.waiters.register(scope.accountId, async (wait) => {
      waiter.onHangUp(() => wait.end('hang-up'));
      const request = await this.reader.summary(scope, id);
      await this.waitFor(id, wait, await this.reader.msLeft(request), waiter.follow?.(request));
      return this.reader.view(scope, id);
    });
  }

  async cancel(scope: Scope, id: string): Promise<RequestView> {
    const { status } = await this.reader.find(scope, id);
    if (status === 'active') await this.closer.close(id, 'cancelled');
    return this.reader.view(scope, id);
  }

  private async admit(caller: Caller, submission: Submission): Promise<AdmittedRequest> {
    const admitted = await this.admission.admit(caller, submission);
    this.logger.debug('admitted', {
      requestId: admitted.id,
      ...caller,
      segments: admitted.segments,
    });
    return admitted;
  }

  private async waitFor(id: string, wait: Wait, ms: number, follower?: Follower): Promise<WaitEnd> {
    const stopWatching = this.fanIn.watch(id, () => wait.end('over'), follower);
    // A timer may fire a millisecond early, when the database would not yet agree that time is up.
    const end = await withTimeout<WaitEnd>(ms + 2, wait.ended, () => 'deadline');
    stopWatching();
    return end;
  }

  private closeAndRead(
    admitted: AdmittedRequest,
    end: WaitEnd,
    submission: Submission,
  ): Promise<RequestSnapshot> {
    const { id, deadline, joined } = admitted;
    // With an idempotency key the caller can come back for the result, so the work goes on. Nor
    // does one node's shutdown end a request that was admitted for another caller.
    const goesOn =
      (end === 'hang-up' && submission.idempotencyKey !== undefined) ||
      (end === 'shutdown' && joined);
    return retryAfterAdmission(
      admitted,
      end === 'shutdown' ? performance.now() : deadline,
      async () => {
        if (!goesOn) await this.closer.close(id, end === 'hang-up' ? 'cancelled' : 'completed');
        return this.reader.read({}, id);
      },
    );
  }
}

function outcomeOf({ status, partial }: RequestView): string {
  if (status === 'active') return 'abandoned';
  return status === 'completed' && partial ? 'partial' : status;
}
