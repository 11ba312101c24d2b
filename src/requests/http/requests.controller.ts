import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { CurrentCaller } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import { Access } from '../../platform/http/access.js';
import { type Page, PageOf } from '../../platform/http/paging.js';
import { ID_PARAM } from '../../platform/http/rules.js';
import { RequestReader, type Scope } from '../reading/request-reader.js';
import { summaryOf } from '../reading/view.js';
import { RequestSummary, RequestView } from '../reading/view.dto.js';
import { RequestsService } from '../requests.service.js';
import { waiterOn } from './connection.js';
import { EventStream, wantsEvents } from './event-stream.js';
import { RequestsQuery, ViewQuery } from './request-fields.dto.js';
import { AnswersWithRequest, SubmitsRequest } from './requests.docs.js';
import { sendView } from './send-view.js';
import { SubmissionReader } from './submission-reader.js';

/** Requests billed on delivery are hidden: here, their results could be read for free. */
function scopeOf({ accountId }: Caller): Required<Scope> {
  return { accountId, policy: 'done' };
}

@ApiTags('Requests')
@Access('account')
@Controller('v1/requests')
export class RequestsController {
  constructor(
    private readonly requests: RequestsService,
    private readonly submissions: SubmissionReader,
    private readonly reader: RequestReader,
  ) {}

  @Post()
  @SubmitsRequest
  async submit(@CurrentCaller() caller: Caller, @Res() response: Response): Promise<void> {
    const submission = await this.submissions.read(caller, response.req);
    if (submission.async) {
      const view = await this.requests.submit(caller, submission);
      response.location(`/v1/requests/${view.id}`).set('Preference-Applied', 'respond-async');
      await sendView(response.status(202), view);
    } else if (wantsEvents(response)) {
      await new EventStream(response).serve((waiter) =>
        this.requests.submitAndWait(caller, submission, waiter),
      );
    } else {
      const view = await this.requests.submitAndWait(caller, submission, waiterOn(response));
      await sendView(response.status(200), view);
    }
  }

  @Get()
  @ApiOperation({ summary: 'List the requests that are not settled yet, oldest first' })
  @ApiOkResponse({ type: PageOf(RequestSummary) })
  list(
    @CurrentCaller() caller: Caller,
    @Query() query: RequestsQuery,
  ): Promise<Page<RequestSummary>> {
    return this.reader.list(scopeOf(caller), query, summaryOf);
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read a request; once it is settled, a 410 carries its record' })
  @AnswersWithRequest
  async get(
    @CurrentCaller() caller: Caller,
    @Param('id', ID_PARAM) id: string,
    @Query() { view }: ViewQuery,
    @Res() response: Response,
  ): Promise<void> {
    const scope = scopeOf(caller);
    if (wantsEvents(response)) {
      await new EventStream(response).serve((waiter) => this.requests.watch(scope, id, waiter));
    } else if (view === 'summary') response.json(await this.reader.summary(scope, id));
    else await sendView(response, await this.reader.view(scope, id));
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @ApiOperation({ summary: 'Cancel a request; segments in flight finish and are billed' })
  @ApiOkResponse({ type: RequestView })
  async cancel(
    @CurrentCaller() caller: Caller,
    @Param('id', ID_PARAM) id: string,
    @Res() response: Response,
  ): Promise<void> {
    await sendView(response, await this.requests.cancel(scopeOf(caller), id));
  }
}
