import { Injectable, type PipeTransform } from '@nestjs/common';
import type { Request } from 'express';
import { readJsonFields } from '../../platform/http/body.js';
import { ID_PARAM } from '../../platform/http/parameters.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Resumption } from '../submission.js';
import { ResumeOptions } from './request-fields.dto.js';
import { backupEngineOf, maxAmountOf } from './request-fields.js';
import { servingOptionsOf } from './serving-options.js';

/** Reads `POST /v1/requests/{id}/resume`. */
@Injectable()
export class ResumptionReader implements PipeTransform {
  constructor(private readonly settings: Settings) {}

  async transform(request: Request): Promise<Resumption> {
    const firstId = ID_PARAM.transform(String(request.params.id), { type: 'param' });
    const given = await readJsonFields(ResumeOptions, request);
    const [engine, fallback] = [given.engine?.toLowerCase(), given.fallback];
    const backupEngine = backupEngineOf(given);
    return {
      firstId,
      engine,
      backupEngine,
      maxAmountMicros: maxAmountOf(given),
      fallback,
      ...servingOptionsOf(request, given, this.settings),
    };
  }
}
