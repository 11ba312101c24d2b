import { applyDecorators, type PipeTransform } from '@nestjs/common';
import { ApiPropertyOptional, type ApiPropertyOptions } from '@nestjs/swagger';
import { IsOptional, ValidateBy } from 'class-validator';
import { DomainError } from '../errors.js';

const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function isId(value: unknown): value is string {
  return typeof value === 'string' && ID.test(value);
}

/** A malformed id in a path names nothing, and must not reach an ASCII column. */
export const ID_PARAM: PipeTransform<string, string> = {
  transform(value: string): string {
    const id = value.toLowerCase();
    if (isId(id)) return id;
    throw new DomainError('not_found', 'The id in the path is not a UUID, so it names nothing.');
  },
};

/** A rule whose message reads "<field> must be <what>". */
export function MustBe(what: string, holds: (value: unknown) => boolean): PropertyDecorator {
  return ValidateBy({
    name: 'mustBe',
    validator: { validate: holds, defaultMessage: () => `$property must be ${what}` },
  });
}

export function IsWholeNumber(min: number, max: number): PropertyDecorator {
  return MustBe(
    `a whole number from ${min} to ${max}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
}

/** A field that may be left out or null, with its entry in the OpenAPI document. */
export function Optional(docs: ApiPropertyOptions): PropertyDecorator {
  return applyDecorators(IsOptional(), ApiPropertyOptional(docs));
}
