import { Column, Entity } from 'typeorm';
import { ascii, engineName } from './columns.js';

@Entity('engines')
export class PublishedEngine {
  @Column({ ...engineName('name'), primary: true })
  name!: string;

  @Column(ascii('type', 32))
  type!: string;

  @Column({
    type: 'mediumtext',
    transformer: {
      to: (pairs: unknown): string => JSON.stringify(pairs),
      from: (json: string): unknown => JSON.parse(json),
    },
  })
  pairs!: { source: string; target: string }[] | null;

  @Column({ name: 'needs_languages', type: 'boolean' })
  needsLanguages!: boolean;

  @Column({ type: 'boolean' })
  shield!: boolean;

  /** Its position in the worker's `ENGINES`, which decides the default engine. */
  @Column({ type: 'int', select: false })
  position!: number;
}
