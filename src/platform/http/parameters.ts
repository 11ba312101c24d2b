import { applyDecorators, type PipeTransform } from '@nestjs/common';
import { ApiPropertyOptional, type ApiPropertyOptions } from '@nestjs/swagger';
import { IsOptional } from 'class-validator';
import { DomainError } from '../errors.js';
import { isId } from '../rules.js';

/** A malformed id in a path names nothing, and must not reach an ASCII column. */
export const ID_PARAM: PipeTransform<string, string> = {
  transform(value: string): string {
    const id = value.toLowerCase();
    if (isId(id)) return id;
    throw new DomainError('not_found', 'The id in the path is not a UUID, so it names nothing.');
  },
};

/** A field that may be left out or null, with its entry in the OpenAPI document. */
export function Optional(docs: ApiPropertyOptions): PropertyDecorator {
  return applyDecorators(IsOptional(), ApiPropertyOptional(docs));
}
