import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { ascii, engineName, micros } from './columns.js';

/** The columns that a request, and then its record, copy from the price at admission. */
export abstract class Priced {
  @ApiProperty({ example: '20000000', description: 'Millionths of the currency per million.' })
  @Column(micros('input_micros_per_million'))
  inputMicrosPerMillion!: string;

  @ApiProperty({ example: '0' })
  @Column(micros('output_micros_per_million'))
  outputMicrosPerMillion!: string;

  @ApiProperty({ example: '0', description: 'Added to the price of the characters.' })
  @Column({ ...micros('input_micros_per_million_tokens'), default: 0 })
  inputMicrosPerMillionTokens!: string;

  @ApiProperty({ example: '0' })
  @Column({ ...micros('output_micros_per_million_tokens'), default: 0 })
  outputMicrosPerMillionTokens!: string;

  @ApiProperty({ example: 'USD' })
  @Column(ascii('currency', 3))
  currency!: string;
}

@Entity('prices')
export class Price extends Priced {
  @ApiProperty()
  @Column({ ...engineName('engine'), primary: true })
  engine!: string;
}
