import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { CurrentCaller, ReadsWithKey } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import { Access } from '../../platform/http/access.js';
import { HttpRequest } from '../../platform/http/body.js';
import { HasDeadline } from '../../platform/http/deadline.decorator.js';
import { type Page, PageOf } from '../../platform/http/paging.js';
import { ID_PARAM } from '../../platform/http/parameters.js';
import { Preflights } from '../admission/preflight.js';
import { RequestReader } from '../reading/request-reader.js';
import { RequestSummary, RequestView } from '../reading/view.dto.js';
import { summaryOfChain } from '../reading/view.js';
import type { CustomerScope } from '../request.repository.js';
import type { Resumption, Submission } from '../submission.js';
import { wantsEvents } from './event-stream.js';
import { FileQuery, RequestsQuery, ViewQuery } from './request-queries.dto.js';
import { RequestResponder } from './request-responder.js';
import {
  AnswersWithFile,
  AnswersWithRequest,
  ResumesRequest,
  SubmitsRequest,
} from './requests.docs.js';
import { ResumptionReader } from './resumption-reader.js';
import { peekDeadline, SubmissionReader } from './submission-reader.js';

/** Requests billed on delivery are hidden: here, their results could be read for free. */
function scopeOf({ accountId }: Caller): CustomerScope {
  return { accountId, policy: 'done' };
}

@ApiTags('Requests')
@Access('account')
@Controller('v1/requests')
export class RequestsController {
  constructor(
    private readonly responder: RequestResponder,
    private readonly reader: RequestReader,
  ) {}

  @Post()
  @SubmitsRequest
  @ReadsWithKey(Preflights)
  @HasDeadline(peekDeadline)
  submit(
    @CurrentCaller() caller: Caller,
    @HttpRequest(SubmissionReader) submission: Submission,
    @Res() response: Response,
  ): Promise<void> {
    return this.responder.submit(caller, submission, response);
  }

  @Get()
  @ApiOperation({ summary: 'List the requests that are not settled yet, oldest first' })
  @ApiOkResponse({ type: PageOf(RequestSummary) })
  list(
    @CurrentCaller() caller: Caller,
    @Query() query: RequestsQuery,
  ): Promise<Page<RequestSummary>> {
    return this.reader.list(scopeOf(caller), query, summaryOfChain);
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read a request; once it is settled, a 410 carries its record' })
  @AnswersWithRequest
  // A stream ends at its request's deadline, which may have passed.
  @HasDeadline((request) => (wantsEvents(request.res as Response) ? 0 : undefined))
  get(
    @CurrentCaller() caller: Caller,
    @Param('id', ID_PARAM) id: string,
    @Query() query: ViewQuery,
    @Res() response: Response,
  ): Promise<void> {
    return this.responder.show(scopeOf(caller), id, query, response);
  }

  @Get(':id/file')
  @ApiOperation({ summary: 'Fetch the result as a file, in the format that it came in' })
  @AnswersWithFile
  file(
    @CurrentCaller() caller: Caller,
    @Param('id', ID_PARAM) id: string,
    @Query() query: FileQuery,
    @Res() response: Response,
  ): Promise<void> {
    return this.responder.file(scopeOf(caller), id, query, response);
  }

  @Post(':id/resume')
  @ResumesRequest
  @HasDeadline(peekDeadline)
  resume(
    @CurrentCaller() caller: Caller,
    @HttpRequest(ResumptionReader) resumption: Resumption,
    @Res() response: Response,
  ): Promise<void> {
    return this.responder.submit(caller, resumption, response);
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @ApiOperation({ summary: 'Cancel a request; segments in flight finish and are billed' })
  @ApiOkResponse({ type: RequestView })
  cancel(
    @CurrentCaller() caller: Caller,
    @Param('id', ID_PARAM) id: string,
    @Res() response: Response,
  ): Promise<void> {
    return this.responder.cancel(scopeOf(caller), id, response);
  }
}
