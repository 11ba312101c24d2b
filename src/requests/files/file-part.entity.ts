import { Column, Entity, ForeignKey } from 'typeorm';
import { uuid } from '../../database/columns.js';

/** A piece of a request's binary file, small enough for one packet. It goes at settlement. */
@Entity('file_parts')
export class FilePart {
  @Column({ ...uuid('request_id'), primary: true })
  @ForeignKey('requests', { name: 'file_parts_request', onDelete: 'CASCADE' })
  requestId!: string;

  @Column({ type: 'int', primary: true })
  part!: number;

  @Column({ type: 'mediumblob' })
  bytes!: Buffer;
}
