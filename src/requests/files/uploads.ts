import { Injectable } from '@nestjs/common';
import { type FileOptions, hintsOf } from '../../documents/charsets/charsets.js';
import { needsBom } from '../../documents/charsets/encode.js';
import { Format, formatNamed } from '../../documents/formats/index.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { Fields } from '../submission.js';

export type Upload = Pick<Fields, 'input' | 'bom'>;

/** Turns an uploaded file into a request's input. A binary one stays bytes, and any other is text. */
@Injectable()
export class Uploads {
  constructor(private readonly threads: TextThreads) {}

  async read(bytes: Buffer, format: Format, options: FileOptions): Promise<Upload> {
    if (formatNamed(format).binary) return { input: { file: bytes } };
    const text = await this.threads.run('decode', bytes, format, hintsOf(format, options));
    return { input: { text }, bom: needsBom(bytes, format) };
  }
}
