import {
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  type Type,
} from '@nestjs/common';
import { ModuleRef, Reflector } from '@nestjs/core';
import type { Request } from 'express';
import type { Connection } from '../database/connection.js';
import { DomainError } from '../platform/errors.js';
import { ACCESS, type Audience } from '../platform/http/access.js';
import { lookUpInTime } from '../platform/http/deadline.decorator.js';
import { Settings } from '../platform/settings/settings.js';
import { type Caller, KeysService } from './keys.service.js';
import { bearerOf, matchesToken } from './secrets.js';

type Identified = Request & { caller?: Caller };

/** Who called a route that has `@Access('account')`. */
export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<Identified>().caller,
);

export interface KeyCompanion {
  /** The key may prove to be unknown. */
  read(db: Connection, request: Request, key: string): Promise<void>;
}

/** Names a provider whose reads for this route share the round trip that checks the key. */
export const ReadsWithKey = Reflector.createDecorator<Type<KeyCompanion>>();

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly settings: Settings,
    private readonly keys: KeysService,
    private readonly modules: ModuleRef,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const targets = [context.getHandler(), context.getClass()];
    const audience = this.reflector.getAllAndOverride<Audience | undefined>(ACCESS, targets);
    if (audience === 'open') return true;
    const request = context.switchToHttp().getRequest<Identified>();
    const secret = bearerOf(request);
    if (audience !== 'account') {
      if (matchesToken(secret, this.settings.adminToken)) return true;
      throw new DomainError('unauthorized', 'Send "Authorization: Bearer <ADMIN_TOKEN>".');
    }
    if (secret === undefined) {
      throw new DomainError('unauthorized', 'Send "Authorization: Bearer <key>".');
    }
    const type = this.reflector.get(ReadsWithKey, context.getHandler());
    const companion = type && this.modules.get(type, { strict: false });
    const caller = this.keys.identify(
      secret,
      companion && ((db) => companion.read(db, request, secret)),
    );
    request.caller = await lookUpInTime(context, caller);
    return true;
  }
}
