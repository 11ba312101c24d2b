import { ApiProperty } from '@nestjs/swagger';
import { MustBe } from '../../platform/rules.js';
import { Honours, isCode, IsCode, IsTexts } from '../rules.js';

export class LibreTranslation {
  @IsTexts
  q!: string | string[];

  @ApiProperty({ description: 'With `auto`, it is detected for each text.' })
  @MustBe(
    '"auto" or a language code, such as "en" or "pt-BR"',
    (value) => isAuto(value) || isCode(value),
  )
  source!: string;

  @ApiProperty()
  @IsCode
  target!: string;

  @Honours('text', 'html')
  format?: 'text' | 'html';

  @Honours(0)
  alternatives?: string | number;
}

export class LibreDetection {
  @ApiProperty()
  @MustBe('a string', (value) => typeof value === 'string')
  q!: string;
}

export function isAuto(value: unknown): boolean {
  return typeof value === 'string' && value.toLowerCase() === 'auto';
}
