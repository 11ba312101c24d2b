import { applyDecorators } from '@nestjs/common';
import {
  ApiBody,
  ApiOkResponse,
  ApiParam,
  ApiProperty,
  ApiPropertyOptional,
} from '@nestjs/swagger';
import { Price } from '../../database/entities/price.entity.js';
import { Optional } from '../../platform/http/parameters.js';
import { MustBe } from '../../platform/rules.js';

/** At so many digits, the amount of the largest request still fits 64 bits. */
const IsMicros = isMicrosOf('characters', 15);
const IsTokenMicros = isMicrosOf('tokens', 13);

function isMicrosOf(unit: string, digits: number): PropertyDecorator {
  const pattern = new RegExp(`^\\d{1,${digits}}$`);
  return MustBe(
    `a string of at most ${digits} digits, such as "20000000" for 20 a million ${unit}`,
    (value) => ['string', 'number'].includes(typeof value) && pattern.test(String(value)),
  );
}

export class NewPrice {
  @ApiProperty({ type: String, example: '20000000' })
  @IsMicros
  inputMicrosPerMillion!: string | number;

  @ApiProperty({ type: String, example: '0' })
  @IsMicros
  outputMicrosPerMillion!: string | number;

  @Optional({ type: String, default: '0' })
  @IsTokenMicros
  inputMicrosPerMillionTokens?: string | number;

  @Optional({ type: String, default: '0' })
  @IsTokenMicros
  outputMicrosPerMillionTokens?: string | number;

  @Optional({ type: String, default: '0', description: "For characters from an account's memory." })
  @IsMicros
  reusedMicrosPerMillion?: string | number;
}

export class EffectivePrice extends Price {
  @ApiPropertyOptional({ description: 'No price is set, so the engine is free for now.' })
  unpriced?: boolean;
}

const EXAMPLE: NewPrice = { inputMicrosPerMillion: '20000000', outputMicrosPerMillion: '0' };

export const TakesPrice = applyDecorators(
  ApiParam({ name: 'engine', example: 'apertium' }),
  ApiBody({ type: NewPrice, examples: { '20 a million input characters': { value: EXAMPLE } } }),
  ApiOkResponse({ type: Price }),
);
