import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import { startOfFile } from '../../documents/charsets/encode.js';
import type { ReviewKind } from '../../documents/corrections/review-kinds.js';
import { formatNamed } from '../../documents/formats/index.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { holdRam } from '../../platform/http/ram-budget.js';
import { Turns } from '../../platform/turns.js';
import { Answer, settledWhileReading } from '../reading/answer.js';
import { Fallback } from '../request.entity.js';
import { FilePartRepository } from './file-part.repository.js';
import { assertReviewable, xliffOf } from './review-files.js';

const LARGE_FILE_BYTES = 1024 * 1024;

export interface ResultFile {
  mediaType: string;
  extension: string;
  chunks: AsyncIterable<string | Uint8Array> | Uint8Array[];
}

/** Puts a request's results into a file of the format that it came in, or beside their sources. */
@Injectable()
export class ResultFiles {
  /** An account's large files wait in the database for their turn, and not in memory. */
  private readonly largeFiles = new Turns({
    name: 'threads for large documents',
    size: Infinity,
    share: 1,
    maxWaitMs: 30_000,
  });

  constructor(
    private readonly database: Database,
    private readonly threads: TextThreads,
  ) {}

  async of(answer: Answer, fallback?: Fallback, as?: ReviewKind): Promise<ResultFile> {
    const { id, layout, format } = answer.request;
    const { partial, counts } = answer.summary;
    const { mediaType = 'application/json', extensions, binary } = formatNamed(format);
    if (as) assertReviewable(answer, as);
    holdRam(binary || as === 'bilingual' ? answer.wholeSize : answer.heldSize);
    if (answer.request.reduces) return reducedFile(await answer.text());
    if (as !== 'xliff' && (layout === null || (!binary && (await answer.slices())[0]?.array))) {
      throw invalidRequest('The request came as an array of strings, so its result is no file.');
    }
    if (partial && (fallback ?? answer.request.fallback) !== 'source') {
      throw new DomainError(
        'incomplete',
        `Only ${counts.done} of ${counts.total} segments are done. Wait, resume the request, or ` +
          'add fallback=source to leave the rest as it came.',
      );
    }

    if (as === 'xliff' || layout === null) {
      return {
        mediaType: 'application/xliff+xml',
        extension: '.xlf',
        chunks: xliffOf(answer, this.database),
      };
    }
    const extension = extensions[0] ?? '';
    if (!binary) {
      const chunks = as ? [await this.bilingual(answer, layout)] : textOf(answer);
      return { mediaType: `${mediaType}; charset=utf-8`, extension, chunks };
    }
    const size = await this.database.run((db) => new FilePartRepository(db).size(id));
    const assemble = (): Promise<Uint8Array> => this.assemble(answer, layout, size, as);
    const file = await (size > LARGE_FILE_BYTES ? this.largeFiles.run(assemble) : assemble());
    return { mediaType, extension, chunks: [file] };
  }

  private async bilingual(answer: Answer, layout: string): Promise<Uint8Array> {
    const { format, bom, targetLang } = answer.request;
    const text = await this.threads.run(
      'assembleBilingual',
      layout,
      await answer.allSegments(),
      targetLang,
    );
    return Buffer.from(startOfFile(text, format, bom));
  }

  private async assemble(
    answer: Answer,
    layout: string,
    size: number,
    as?: ReviewKind,
  ): Promise<Uint8Array> {
    const { id, targetLang } = answer.request;
    holdRam(size);
    const segments = await answer.allSegments();
    const original = await this.database.run((db) => new FilePartRepository(db).read(id));
    if (original.length === 0) throw settledWhileReading();
    return this.threads.run(
      'assembleFile',
      original,
      layout,
      segments,
      targetLang,
      as === 'bilingual',
    );
  }
}

function reducedFile(text: unknown): ResultFile {
  if (typeof text !== 'string') {
    throw new DomainError(
      'incomplete',
      'The answers are not combined yet. Wait, or resume the request.',
    );
  }
  return { mediaType: 'text/plain; charset=utf-8', extension: '.txt', chunks: [Buffer.from(text)] };
}

async function* textOf(answer: Answer): AsyncIterable<string> {
  const { format, bom } = answer.request;
  for await (const { strings, continues } of answer.textPieces()) {
    yield continues ? strings.join('') : startOfFile(strings.join(''), format, bom);
  }
}
