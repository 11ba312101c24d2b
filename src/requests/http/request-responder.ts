import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../accounts/keys.service.js';
import type { Scope } from '../../database/repositories/request.repository.js';
import { RequestReader } from '../reading/request-reader.js';
import type { RequestView } from '../reading/view.dto.js';
import { RequestsService, type Waiter } from '../requests.service.js';
import type { Submission } from '../submission.js';
import { EventStream, wantsEvents } from './event-stream.js';
import type { ViewQuery } from './request-fields.dto.js';
import { sendView } from './send-view.js';
import { waiterOn } from './waiter-on.js';

/** Answers in the way that the caller's headers ask for: later, as a stream, or when it is over. */
@Injectable()
export class RequestResponder {
  constructor(
    private readonly requests: RequestsService,
    private readonly reader: RequestReader,
  ) {}

  async submit(caller: Caller, submission: Submission, response: Response): Promise<void> {
    if (submission.async) {
      const view = await this.requests.submit(caller, submission);
      response.location(`/v1/requests/${view.id}`).set('Preference-Applied', 'respond-async');
      return sendView(response.status(202), view);
    }
    const wait = (waiter: Waiter): Promise<RequestView> =>
      this.requests.submitAndWait(caller, submission, waiter);
    if (wantsEvents(response)) return new EventStream(response).serve(wait);
    return sendView(response.status(200), await wait(waiterOn(response)));
  }

  async show(
    scope: Required<Scope>,
    id: string,
    query: ViewQuery,
    response: Response,
  ): Promise<void> {
    if (wantsEvents(response)) {
      return new EventStream(response).serve((waiter) => this.requests.watch(scope, id, waiter));
    }
    if (query.view === 'summary') response.json(await this.reader.summary(scope, id));
    else await sendView(response, await this.reader.view(scope, id));
  }
}
