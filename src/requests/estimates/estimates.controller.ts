import { Controller, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { CurrentCaller } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import { Access } from '../../platform/http/access.js';
import { HttpRequest } from '../../platform/http/body.js';
import { TakesRequest } from '../http/requests.docs.js';
import { SubmissionReader } from '../http/submission-reader.js';
import type { Submission } from '../submission.js';
import { Estimate, Estimator } from './estimator.js';

@ApiTags('Requests')
@Access('account')
@Controller('v1/estimates')
export class EstimatesController {
  constructor(private readonly estimator: Estimator) {}

  @Post()
  @HttpCode(200)
  @ApiOperation({ summary: 'Tell what a request would cost, and run nothing' })
  @TakesRequest
  @ApiOkResponse({ type: Estimate })
  estimate(
    @CurrentCaller() caller: Caller,
    @HttpRequest(SubmissionReader) { fields }: Submission,
  ): Promise<Estimate> {
    return this.estimator.estimate(caller, fields);
  }
}
