import { deflateSync } from 'node:zlib';
import {
  PDF,
  PdfArray,
  PdfDict,
  PdfName,
  PdfNumber,
  type PdfObject,
  PdfRef,
  PdfStream,
  PdfString,
} from '@libpdf/core';
import { DocumentError, tooLarge, unreadable } from '../../../document.js';
import { damaged, hasDrm, passwordProtected } from '../../../syntax/zip/refusals.js';
import { MAX_PAGES } from '../limits.js';
import './streams.js';

/** A PDF object as plain data. A string is a name. */
type Value = PdfObject | string | number | Value[] | Entries;
interface Entries {
  [key: string]: Value | undefined;
}

const MAX_TREE_DEPTH = 64;
const FILTER_KEYS = ['Filter', 'DecodeParms'];

/** An open file. Its getters follow references, and give nothing for a value of the wrong type. */
export class PdfFile {
  readonly pages: PdfDict[];
  readonly catalog: PdfDict;

  private constructor(private readonly pdf: PDF) {
    if (pdf.isEncrypted && !pdf.isAuthenticated) throw passwordProtected();
    const count = pdf.getPageCount();
    if (count > MAX_PAGES) {
      throw tooLarge(`The file has ${count} pages, and the limit is ${MAX_PAGES}. Divide it.`);
    }
    this.catalog = pdf.getCatalog();
    this.pages = pdf.getPages().map(({ dict }) => dict);
    const declared = this.number(this.dict(this.catalog, 'Pages'), 'Count') ?? 0;
    if (count === 0 || (pdf.recoveredViaBruteForce && count < declared)) {
      throw damaged('pages are missing');
    }
  }

  static async open(bytes: Uint8Array): Promise<PdfFile> {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (bytes.length === 0) throw unreadable('The file is empty.');
    const start = buffer.subarray(0, 1024).indexOf('%PDF-');
    if (start < 0 || buffer.toString('latin1', 0, 2) === 'PK')
      throw unreadable('The file is not a PDF. Check its name and format.');
    if (!buffer.includes('%%EOF', Math.max(0, bytes.length - 2 ** 20))) {
      throw damaged('its end is missing');
    }
    try {
      // A Buffer's `slice` does not copy, which the library expects it to.
      const own = new Uint8Array(bytes.buffer, bytes.byteOffset + start, bytes.length - start);
      return new PdfFile(await PDF.load(own));
    } catch (error) {
      if (error instanceof DocumentError) throw error;
      throw buffer.includes('/Encrypt') ? hasDrm() : damaged('its structure cannot be read');
    }
  }

  get info(): PdfDict | undefined {
    return this.dict(this.pdf.context.info.trailer, 'Info');
  }

  resolve(value: PdfObject | undefined): PdfObject | undefined {
    const object = this.follow(value);
    // A stream decodes itself, and cannot follow a reference to its filters.
    if (object instanceof PdfStream) for (const key of FILTER_KEYS) this.inline(object, key);
    return object;
  }

  private follow(value: PdfObject | undefined): PdfObject | undefined {
    return value instanceof PdfRef ? (this.pdf.getObject(value) ?? undefined) : value;
  }

  private inline(stream: PdfStream, key: string): void {
    const value = this.follow(stream.get(key));
    const items =
      value instanceof PdfArray && value.toArray().map((one) => this.follow(one) ?? one);
    if (value) stream.set(key, items ? new PdfArray(items) : value);
  }

  get(dict: PdfDict | undefined, key: string): PdfObject | undefined {
    return this.resolve(dict?.get(key));
  }

  dict(dict: PdfDict | undefined, key: string): PdfDict | undefined {
    const value = this.get(dict, key);
    return value instanceof PdfDict ? value : undefined;
  }

  stream(dict: PdfDict | undefined, key: string): PdfStream | undefined {
    const value = this.get(dict, key);
    return value instanceof PdfStream ? value : undefined;
  }

  name(dict: PdfDict | undefined, key: string): string | undefined {
    const value = this.get(dict, key);
    return value instanceof PdfName ? value.value : undefined;
  }

  text(dict: PdfDict | undefined, key: string): string | undefined {
    const value = this.get(dict, key);
    return value instanceof PdfString ? value.asString() : undefined;
  }

  number(dict: PdfDict | undefined, key: string): number | undefined {
    const value = this.get(dict, key);
    return value instanceof PdfNumber ? value.value : undefined;
  }

  list(dict: PdfDict | undefined, key: string): (PdfObject | undefined)[] {
    return this.items(this.get(dict, key));
  }

  items(array: PdfObject | undefined): (PdfObject | undefined)[] {
    return array instanceof PdfArray ? array.toArray().map((item) => this.resolve(item)) : [];
  }

  numbers(dict: PdfDict | undefined, key: string): number[] {
    return this.list(dict, key).map((item) => (item instanceof PdfNumber ? item.value : 0));
  }

  /** The page, or the node above it from which it inherits a key. */
  ownerOf(page: PdfDict, key: string): PdfDict | undefined {
    let node: PdfDict | undefined = page;
    for (let depth = 0; node && !node.has(key) && depth < MAX_TREE_DEPTH; depth++) {
      node = this.dict(node, 'Parent');
    }
    return node;
  }

  add(value: Value): PdfRef {
    return this.pdf.register(objectOf(value));
  }

  addStream(data: string | Uint8Array, dict: PdfDict = new PdfDict()): PdfRef {
    const bytes = typeof data === 'string' ? Buffer.from(data, 'latin1') : data;
    // zlib's result can be a small part of a large buffer, which it would keep in memory.
    const stream = new PdfStream(dict, new Uint8Array(deflateSync(bytes)));
    stream.set('Filter', PdfName.of('FlateDecode'));
    stream.delete('DecodeParms');
    return this.pdf.register(stream);
  }

  /** Leaves out every object that nothing refers to, such as a page's old text. */
  save(): Promise<Uint8Array> {
    return this.pdf.save({ compressStreams: false });
  }
}

export function dictOf(entries: Entries): PdfDict {
  const dict = new PdfDict();
  for (const [key, value] of Object.entries(entries)) {
    if (value !== undefined) dict.set(key, objectOf(value));
  }
  return dict;
}

export function objectOf(value: Value): PdfObject {
  if (typeof value === 'string') return PdfName.of(value);
  if (typeof value === 'number') return PdfNumber.of(value);
  if (Array.isArray(value)) return new PdfArray(value.map(objectOf));
  return value.constructor === Object ? dictOf(value as Entries) : (value as PdfObject);
}
