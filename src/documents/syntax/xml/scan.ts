import { MAX_NESTING } from '../../../platform/limits.js';
import { tooLarge, unreadable } from '../../document.js';
import { findForbidden } from './escape.js';
import { NamespaceScope, type Prefixes } from './namespaces.js';
import type { XmlAttribute, XmlElement, XmlNode } from './nodes.js';
import { decodeReferences } from './references.js';
import { detached, lineAt, PIECE_LENGTH, type XmlSource } from './source.js';

export interface ScanOptions {
  /** Takes text and any number of elements at the top, in place of one root. */
  fragment?: boolean;
  prefixes?: Prefixes;
  /** Refuses a reference to any entity but XML's own five. */
  refusesEntities?: boolean;
  /** The offset from which a stream must still be held, if that is before the latest event. */
  heldFrom?: () => number | undefined;
}

/** An element comes at its start tag, and again inside an `end`, even if it is `<a/>`. */
export type XmlEvent = XmlNode | { kind: 'end'; element: XmlElement };

const MAX_ATTRIBUTES = 1000;
const MAX_READ_AHEAD = 2_000_000;
/** Decoding takes many times the memory of the value. */
const MAX_DECODED_LENGTH = 4_000_000;
const PREDEFINED = ['amp', 'apos', 'gt', 'lt', 'quot'];
const NEEDS_DECODING = /[&\t\n\r]/;
const NAME = String.raw`[A-Za-z_:\u00c0-\ufffd][\w:.\-\u00b7\u00c0-\ufffd]{0,999}`;
const TAG_NAME = new RegExp(NAME, 'y');
const ATTRIBUTE = new RegExp(String.raw`\s+(${NAME})\s*=\s*(?:"([^<"]*)"|'([^<']*)')`, 'y');
const TAG_END = /\s*\/?>/y;
const END_TAG_END = /\s*>/y;
const AMPERSAND = new RegExp(String.raw`&(?:#(\d{1,9}|x[\da-fA-F]{1,8});|(${NAME});)?`, 'g');
const DOCTYPE_SYNTAX = /<!--|<\?|["'[\]>]/g;
const DOCTYPE_CLOSERS: Record<string, string> = { '<!--': '-->', '<?': '?>', '"': '"', "'": "'" };

/**
 * Reports elements and text with their offsets, and throws a `DocumentError` at the first fault.
 * A DTD is skipped, so its entities stay as references. The parsers on npm either give no offsets
 * for attributes, hold the whole tree in memory, or take ill-formed XML silently.
 */
export function scanXml(xml: XmlSource, options: ScanOptions = {}): Generator<XmlEvent> {
  return new Scanner(xml, options).events();
}

export function checkWellFormed(xml: XmlSource, options?: ScanOptions): void {
  const events = scanXml(xml, options);
  while (!events.next().done);
}

class Scanner {
  /** A window of the source, which starts at the offset `base`. */
  private xml = '';
  private base = 0;
  /** These two are positions in the window. */
  private at = 0;
  private lastTag = -1;
  private readonly open: { element: XmlElement; written: string; scope: NamespaceScope }[] = [];
  private readonly topScope: NamespaceScope;
  private hasRoot = false;

  constructor(
    private readonly source: XmlSource,
    private readonly options: ScanOptions,
  ) {
    this.topScope = new NamespaceScope(options.prefixes);
  }

  *events(): Generator<XmlEvent> {
    while (this.readToken()) {
      const { xml } = this;
      const next = xml[this.at + 1];
      if (xml[this.at] !== '<') yield this.text();
      else if (next === '/') yield this.endTag();
      else if (next === '?') this.skipPast('?>', 'a processing instruction');
      else if (next !== '!') {
        const element = this.startTag();
        yield element;
        if (xml[this.at - 2] === '/') yield this.close(this.at);
      } else if (xml.startsWith('<!--', this.at)) this.skipComment();
      else if (xml.startsWith('<![CDATA[', this.at)) yield this.cdata();
      else this.skipDoctype();
    }
    const unclosed = this.open.at(-1);
    if (unclosed)
      this.fail(`<${unclosed.written}> is never closed`, unclosed.element.start - this.base);
    if (!this.hasRoot && !this.options.fragment) this.fail('it has no root element');
  }

  /** Brings the next tag or text into the window, which has all of it once a later "<" is there. */
  private readToken(): boolean {
    if (typeof this.source !== 'string')
      this.source.release(this.options.heldFrom?.() ?? this.offset);
    if (this.at < this.lastTag) return true;
    this.xml = this.xml.slice(this.at);
    this.base = this.offset;
    this.at = 0;
    while (this.widen() && this.lastTag <= 0);
    return this.xml !== '';
  }

  /** False at the end of the source. */
  private widen(): boolean {
    const { length } = this.xml;
    const more = Math.min(Math.max(length, PIECE_LENGTH), MAX_READ_AHEAD);
    this.xml += this.source.slice(this.base + length, this.base + length + more);
    this.lastTag = this.xml.lastIndexOf('<');
    const forbidden = findForbidden(this.xml);
    if (forbidden >= 0) this.fail('it has a control character that XML forbids', forbidden);
    return this.xml.length > length;
  }

  private get offset(): number {
    return this.base + this.at;
  }

  private get isOutsideRoot(): boolean {
    return this.open.length === 0 && !this.options.fragment;
  }

  private text(): XmlNode {
    const start = this.at;
    const tag = this.xml.indexOf('<', start);
    const end = tag < 0 ? this.xml.length : tag;
    const text = this.xml.slice(start, end);
    if (this.isOutsideRoot && text.trim() !== '') this.fail('it has text outside the root element');
    if (text.includes('&')) this.checkReferences(text, start);
    this.at = end;
    return { kind: 'text', start: this.base + start, end: this.offset };
  }

  private cdata(): XmlNode {
    if (this.isOutsideRoot) this.fail('it has text outside the root element');
    const start = this.offset + '<![CDATA['.length;
    this.skipPast(']]>', 'a CDATA section');
    return { kind: 'cdata', start, end: this.offset - ']]>'.length };
  }

  private skipComment(): void {
    // The dashes that open `<!-->` do not close it too.
    this.at += '<!--'.length;
    this.skipPast('-->', 'a comment');
  }

  private startTag(): XmlElement {
    if (this.isOutsideRoot && this.hasRoot) this.fail('it has a second root element');
    this.hasRoot = true;
    const start = this.at++;
    if (!this.skip(TAG_NAME)) this.fail('a "<" starts no tag, and must be written as &lt;');
    const written = this.xml.slice(start + 1, this.at);
    const attributes = this.attributes();
    if (!this.skip(TAG_END)) this.fail(`the tag <${written}> is cut short or has a bad attribute`);
    const outer = this.open.at(-1);
    const scope = withDeclarations(outer?.scope ?? this.topScope, attributes);
    for (const attribute of attributes) {
      if (!attribute.name.includes(':')) continue;
      const resolved = scope.resolve(attribute.name);
      attribute.name = resolved.name;
      attribute.local = resolved.local;
      attribute.namespace = resolved.namespace;
    }
    const { name, local, namespace, prefix } = scope.resolve(written);
    const element: XmlElement = {
      kind: 'element',
      name,
      local,
      namespace,
      prefix,
      attributes,
      start: this.base + start,
      end: this.offset,
      content: { start: this.offset, end: this.offset },
      parent: outer?.element,
      children: [],
    };
    if (this.open.push({ element, written, scope }) > MAX_NESTING) {
      throw tooLarge(`The XML is nested more than ${MAX_NESTING} deep, the limit.`);
    }
    return element;
  }

  private attributes(): XmlAttribute[] {
    const attributes: XmlAttribute[] = [];
    ATTRIBUTE.lastIndex = this.at;
    for (let match; (match = ATTRIBUTE.exec(this.xml));) {
      const name = match[1] ?? '';
      const written = match[2] ?? match[3] ?? '';
      this.at = ATTRIBUTE.lastIndex;
      const end = this.offset - 1;
      const start = end - written.length;
      const value = NEEDS_DECODING.test(written)
        ? this.decodeValue(written, start - this.base)
        : written;
      attributes.push({ name, local: name, namespace: '', value: detached(value), start, end });
      if (attributes.length > MAX_ATTRIBUTES) {
        throw tooLarge(`An XML tag has more than ${MAX_ATTRIBUTES} attributes, the limit.`);
      }
    }
    const repeated = attributes.length > 1 && repeatedName(attributes);
    if (repeated) this.fail(`a tag repeats ${repeated}`);
    return attributes;
  }

  private decodeValue(written: string, offset: number): string {
    if (written.length > MAX_DECODED_LENGTH) {
      throw tooLarge(`An XML attribute has more than ${MAX_DECODED_LENGTH} characters, the limit.`);
    }
    this.checkReferences(written, offset);
    return decodeReferences(written.replace(/\r\n|[\t\n\r]/g, ' '));
  }

  private endTag(): XmlEvent {
    const start = this.at;
    const written = this.open.at(-1)?.written;
    if (written === undefined) this.fail('an end tag closes nothing');
    this.at += '</'.length + written.length;
    if (!this.xml.startsWith(written, start + '</'.length) || !this.skip(END_TAG_END)) {
      this.fail(`the end tag should be </${written}>`, start);
    }
    return this.close(start);
  }

  private close(contentEnd: number): XmlEvent {
    const { element } = this.open.pop() as { element: XmlElement };
    element.content.end = this.base + contentEnd;
    element.end = this.offset;
    return { kind: 'end', element };
  }

  private skipDoctype(): void {
    const start = this.at;
    if (this.hasRoot || this.xml.slice(start, start + 9).toUpperCase() !== '<!DOCTYPE') {
      this.fail('"<!" starts no comment or CDATA section');
    }
    for (let isInSubset = false; ;) {
      DOCTYPE_SYNTAX.lastIndex = this.at;
      const found = DOCTYPE_SYNTAX.exec(this.xml)?.[0];
      if (found === undefined && this.widen()) continue;
      if (found === undefined) this.fail('the DOCTYPE is never closed', start);
      this.at = DOCTYPE_SYNTAX.lastIndex;
      const closer = DOCTYPE_CLOSERS[found];
      if (closer) this.skipPast(closer, 'the DOCTYPE');
      else if (found !== '>') isInSubset = found === '[';
      else if (!isInSubset) return;
    }
  }

  private checkReferences(text: string, offset: number): void {
    for (const { 1: number, 2: name, index } of text.matchAll(AMPERSAND)) {
      if (name !== undefined) {
        if (!this.options.refusesEntities || PREDEFINED.includes(name)) continue;
        this.fail('it uses an entity of a DTD, and these are never expanded', offset + index);
      }
      if (number === undefined) {
        this.fail('a "&" starts no reference, and must be written as &amp;', offset + index);
      }
      const code = Number(`0${number}`);
      if (code > 0x10ffff || findForbidden(String.fromCodePoint(code)) >= 0) {
        this.fail('it refers to a character that XML forbids', offset + index);
      }
    }
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.xml)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private skipPast(closer: string, what: string): void {
    let found: number;
    while ((found = this.xml.indexOf(closer, this.at)) < 0) {
      if (!this.widen()) this.fail(`${what} is never closed`);
    }
    this.at = found + closer.length;
  }

  private fail(problem: string, at = this.at): never {
    throw unreadable(
      `The XML is not well-formed at line ${lineAt(this.source, this.base + at)}: ${problem}.`,
    );
  }
}

function withDeclarations(scope: NamespaceScope, attributes: XmlAttribute[]): NamespaceScope {
  let declared: Map<string, string> | undefined;
  for (const { name, value } of attributes) {
    if (name === 'xmlns') (declared ??= new Map()).set('', value);
    else if (name.startsWith('xmlns:')) (declared ??= new Map()).set(`${name.slice(6)}:`, value);
  }
  return declared ? scope.with(declared) : scope;
}

function repeatedName(attributes: XmlAttribute[]): string | undefined {
  const seen = new Set<string>();
  return attributes.find(({ name }) => seen.size === seen.add(name).size)?.name;
}
