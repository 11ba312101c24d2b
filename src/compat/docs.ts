import { applyDecorators, type Type } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiDefaultResponse } from '@nestjs/swagger';
import { FORM, MULTIPART } from './parameters.js';

export function TakesBody<T extends object>(type: Type<T>, example: T): MethodDecorator {
  return applyDecorators(
    ApiConsumes('application/json', FORM),
    ApiBody({ type, examples: { 'From English to Spanish': { value: example } } }),
  );
}

export function TakesFile(type: Type): MethodDecorator {
  return applyDecorators(ApiConsumes(MULTIPART), ApiBody({ type }));
}

export function RefusesWith(member: string): ClassDecorator {
  return ApiDefaultResponse({
    description: 'A refusal.',
    schema: { type: 'object', required: [member], properties: { [member]: { type: 'string' } } },
  });
}
