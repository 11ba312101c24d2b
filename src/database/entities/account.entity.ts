import { ApiProperty } from '@nestjs/swagger';
import { Column, Entity } from 'typeorm';
import { count, engineName, json, nullable, time, uuid } from './columns.js';

@Entity('accounts')
export class Account {
  @ApiProperty({ format: 'uuid' })
  @Column({ ...uuid('id'), primary: true })
  id!: string;

  @ApiProperty()
  @Column({ type: 'varchar', length: 200 })
  name!: string;

  @ApiProperty({ type: Number, nullable: true })
  @Column(nullable(count('monthly_character_limit')))
  monthlyCharacterLimit!: number | null;

  @ApiProperty({ type: Number, nullable: true })
  @Column({ name: 'requests_per_minute', type: 'int', nullable: true })
  requestsPerMinute!: number | null;

  @ApiProperty({ description: 'How long its billed results are kept for reuse. 0 for not at all.' })
  @Column({ name: 'memory_days', type: 'int', default: 0 })
  memoryDays!: number;

  @ApiProperty({ type: [String], nullable: true, description: 'Null for every engine.' })
  @Column(nullable(json('engines', 'text')))
  engines!: string[] | null;

  @ApiProperty({ type: String, nullable: true })
  @Column(nullable(engineName('default_engine')))
  defaultEngine!: string | null;

  @ApiProperty()
  @Column({ type: 'boolean' })
  suspended!: boolean;

  @ApiProperty()
  @Column(time('created_at'))
  createdAt!: Date;
}
