import { TextDecoder } from '@exodus/bytes/encoding.js';
import type { CharsetHints } from '../../../documents/charsets/charsets.js';
import { charsetFor } from '../../../documents/charsets/decode.js';
import { needsBom } from '../../../documents/charsets/encode.js';
import { unreadable } from '../../../documents/document.js';
import type { Format } from '../../../documents/formats/index.js';
import type { Row, Table } from '../../../documents/formats/shared/rows/table.js';
import { blocksOf, type Readable } from './blocks.js';

const SAMPLE_BYTES = 200_000;

export interface Encoding {
  charset: string;
  /** Whether the result starts with a byte order mark. */
  bom: boolean;
}

export function encodingOf(source: Readable, format: Format, hints: CharsetHints): Encoding {
  const sample = sampleOf(source);
  return { charset: charsetFor(sample, format, hints), bom: needsBom(sample, format) };
}

/** The first line, and those that are not ASCII: only they tell charsets apart, wherever they are. */
function sampleOf(source: Readable): Buffer {
  let [sample, rest] = ['', ''];
  for (const block of blocksOf(source)) {
    // UTF-16 has zeros in its line ends, and cannot be cut at them.
    if (sample === '' && block.includes(0)) return Buffer.from(block);
    const lines = (rest + block.toString('latin1')).split(/[\r\n]/);
    rest = lines.pop() ?? '';
    for (const line of lines) if (sample === '' || /[\x80-\xff]/.test(line)) sample += `${line}\n`;
    if (sample.length + rest.length <= SAMPLE_BYTES) continue;
    // The block may end inside a character, which would make UTF-8 look like a legacy charset.
    rest = rest.replace(/[\xc0-\xff][\x80-\xbf]{0,2}$/, '');
    break;
  }
  return Buffer.from(sample.length > SAMPLE_BYTES ? sample : sample + rest, 'latin1');
}

export function* rowsOf(source: Readable, { charset }: Encoding, table: Table): Generator<Row> {
  const decoder = new TextDecoder(charset, { fatal: true });
  let line = 1;
  const read = (block?: Buffer): string => {
    try {
      return decoder.decode(block, { stream: block !== undefined });
    } catch {
      throw unreadable(
        `Soon after line ${line}, the file is not valid ${charset.toUpperCase()}. ` +
          'Save it as UTF-8, or give --charset.',
      );
    }
  };
  for (const block of blocksOf(source)) {
    for (const row of table.read(read(block), false)) {
      line = row.line;
      yield row;
    }
  }
  yield* table.read(read(), true);
}
