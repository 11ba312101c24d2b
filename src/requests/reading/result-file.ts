import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import { Fallback } from '../../database/entities/request.entity.js';
import { startOfFile } from '../../documents/encode.js';
import { formatNamed } from '../../documents/formats/index.js';
import { readLayout } from '../../documents/layout.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { Answer, settledWhileReading } from './answer.js';

export interface ResultFile {
  mediaType: string;
  extension: string;
  chunks: AsyncIterable<string | Uint8Array> | Uint8Array[];
}

/** Puts a request's results into a file of the format that it came in. */
@Injectable()
export class ResultFiles {
  constructor(
    private readonly database: Database,
    private readonly threads: TextThreads,
  ) {}

  /** `hold` is told how many bytes are about to be read into memory, and may refuse. */
  async of(
    answer: Answer,
    hold: (bytes: number) => void,
    fallback?: Fallback,
  ): Promise<ResultFile> {
    const { id, layout, format, targetLang } = answer.request;
    const { partial, counts } = answer.summary;
    const { mediaType = 'application/json', extensions, zipped } = formatNamed(format);
    if (layout === null || (!zipped && readLayout(layout).array)) {
      throw invalidRequest('The request came as an array of strings, so its result is no file.');
    }
    if (partial && (fallback ?? answer.request.fallback) !== 'source') {
      throw new DomainError(
        'incomplete',
        `Only ${counts.done} of ${counts.total} segments are done. Wait, resume the request, or ` +
          'add fallback=source to leave the rest as it came.',
      );
    }

    const extension = extensions[0] ?? '';
    if (!zipped) {
      hold(answer.heldSize);
      return { mediaType: `${mediaType}; charset=utf-8`, extension, chunks: textOf(answer) };
    }
    hold(answer.size + (await this.database.run((db) => db.fileParts.size(id))));
    const segments = await answer.allSegments();
    const original = await this.database.run((db) => db.fileParts.read(id));
    if (original.length === 0) throw settledWhileReading();
    const file = await this.threads.assembleFile(original, layout, segments, targetLang);
    return { mediaType, extension, chunks: [file] };
  }
}

async function* textOf(answer: Answer): AsyncIterable<string> {
  const { format, bom } = answer.request;
  for await (const { strings, continues } of answer.textPieces()) {
    yield continues ? strings.join('') : startOfFile(strings.join(''), format, bom);
  }
}
