import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { type Caller, KeysService } from '../../accounts/keys.service.js';
import { byDeadline } from '../../platform/deadline.js';
import { DomainError } from '../../platform/errors.js';
import { clockStart } from '../../platform/http/read-body.js';
import { Settings } from '../../platform/settings/settings.js';

@Injectable()
export class DeeplGuard implements CanActivate {
  constructor(
    private readonly keys: KeysService,
    private readonly settings: Settings,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<Request & { caller?: Caller }>();
    const key = /^DeepL-Auth-Key +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (key === undefined) {
      throw new DomainError('unauthorized', 'Send "Authorization: DeepL-Auth-Key <key>".');
    }
    const deadline = clockStart(request) + this.settings.compatDeadlineMs;
    request.caller = await byDeadline(deadline, this.keys.identify(key));
    return true;
  }
}
