import { applyDecorators } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsBoolean, ValidateIf } from 'class-validator';
import { ApiKey } from '../database/entities/api-key.entity.js';
import { Optional } from '../platform/http/parameters.js';
import { IsWholeNumber, MustBe } from '../platform/rules.js';

const IsName = MustBe(
  'a string of 1 to 200 characters',
  (value) =>
    typeof value === 'string' && !!value.trim() && value.length <= 200 && value.isWellFormed(),
);

/** May be left out, but has no "none" that null could stand for. */
const IfGiven = applyDecorators(
  ApiPropertyOptional(),
  ValidateIf((_, value) => value !== undefined),
);

class AccountLimits {
  @Optional({
    type: Number,
    nullable: true,
    example: 1_000_000,
    description: 'Input characters a UTC month. Null for no limit.',
  })
  @IsWholeNumber(0, Number.MAX_SAFE_INTEGER)
  monthlyCharacterLimit?: number | null;

  @Optional({ type: Number, nullable: true, example: 600, description: 'Null for no limit.' })
  @IsWholeNumber(1, 1_000_000_000)
  requestsPerMinute?: number | null;
}

export class NewAccount extends AccountLimits {
  @ApiProperty({ example: 'Acme' })
  @IsName
  name!: string;
}

export class AccountChanges extends AccountLimits {
  @IfGiven
  @IsName
  name?: string;

  @IfGiven
  @IsBoolean()
  @ApiPropertyOptional({ example: false })
  suspended?: boolean;
}

export class IssuedKey extends ApiKey {
  @ApiProperty({ description: 'Shown this once; only its hash is stored.' })
  key!: string;
}
