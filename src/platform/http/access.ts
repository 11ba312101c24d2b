import { applyDecorators, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';

export const ACCESS = 'access';

export type Audience = 'open' | 'account' | 'admin';

/** Says who may call a route, to the guard and to OpenAPI. A route without it is for admins. */
export function Access(audience: Audience): ClassDecorator & MethodDecorator {
  const documented = audience === 'open' ? [] : [ApiBearerAuth(audience)];
  return applyDecorators(SetMetadata(ACCESS, audience), ...documented);
}
