import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { Access } from '../../platform/http/access.js';
import { type Page, PageOf } from '../../platform/http/paging.js';
import { ID_PARAM } from '../../platform/http/parameters.js';
import { RequestReader } from '../reading/request-reader.js';
import { AdminRequestSummary, RequestView } from '../reading/view.dto.js';
import { adminSummaryOf } from '../reading/view.js';
import { AdminRequestsQuery } from './request-queries.dto.js';
import { RequestResponder } from './request-responder.js';

@ApiTags('Administration')
@Access('admin')
@Controller('v1/admin/requests')
export class AdminRequestsController {
  constructor(
    private readonly responder: RequestResponder,
    private readonly reader: RequestReader,
  ) {}

  @Get()
  @ApiOperation({ summary: 'List the unsettled requests of every account, or of one' })
  @ApiOkResponse({ type: PageOf(AdminRequestSummary) })
  list(@Query() { accountId, ...query }: AdminRequestsQuery): Promise<Page<AdminRequestSummary>> {
    return this.reader.list(accountId ? { accountId } : {}, query, adminSummaryOf);
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @ApiOperation({ summary: "Cancel any account's request" })
  @ApiOkResponse({ type: RequestView })
  cancel(@Param('id', ID_PARAM) id: string, @Res() response: Response): Promise<void> {
    return this.responder.cancel({}, id, response);
  }
}
