import {
  attributeOf,
  childElements,
  childNamed,
  closest,
  isSelfClosing,
  type XmlElement,
} from '../../xml/nodes.js';
import { findElements, parseXml, textOf } from '../../xml/tree.js';
import type { Archive } from '../archive.js';
import { type Edit, replaceSpan, setAttribute } from '../edits.js';
import { elementParagraph, type Paragraph, repeating } from '../paragraph.js';
import type { Part } from '../part.js';
import { resolveEntry } from '../paths.js';
import { damaged, hasDrm } from '../refusals.js';
import type { Target } from '../target.js';
import { chapterParagraphs } from './chapter.js';
import { localizeDocument } from './localize.js';
import { EPUB } from './namespaces.js';

const ENCRYPTION = 'META-INF/encryption.xml';
/** These hide fonts. Any other algorithm is DRM. */
const OBFUSCATIONS = ['http://www.idpf.org/2008/embedding', 'http://ns.adobe.com/pdf/enc#RC'];

export function epubParts(archive: Archive): Part[] {
  if (archive.find(ENCRYPTION)) checkEncryption(archive);
  const name = packageName(archive);
  const root = archive.parse(name, (xml) => parseXml(xml, EPUB));
  const isEpub3 = attributeOf(root, 'version')?.value.startsWith('3') ?? false;
  const localize: Part['localize'] = (xml, target) => localizeDocument(xml, target, isEpub3);
  const parts = new Map<string, Part>();
  for (const item of itemsInOrder(root)) {
    const entry = resolveEntry(archive, name, attributeOf(item, 'href')?.value ?? '');
    const paragraphs = readerOf(item);
    if (entry && paragraphs) parts.set(entry, { name: entry, paragraphs, localize });
  }
  parts.set(name, {
    name,
    paragraphs: metadataParagraphs,
    localize: (xml, target) => localizePackage(xml, target, isEpub3),
  });
  return [...parts.values()];
}

function checkEncryption(archive: Archive): void {
  const methods = archive.parse(ENCRYPTION, (xml) => named(xml, 'EncryptionMethod'));
  const isForFonts = (method: XmlElement): boolean =>
    OBFUSCATIONS.includes(attributeOf(method, 'Algorithm')?.value ?? '');
  const data = archive.parse(ENCRYPTION, (xml) => named(xml, 'EncryptedData'));
  if (methods.length < data.length || !methods.every(isForFonts)) throw hasDrm();
}

function packageName(archive: Archive): string {
  const [rootfile] = archive.parse('META-INF/container.xml', (xml) => named(xml, 'rootfile'));
  const name = resolveEntry(archive, '', attributeOf(rootfile, 'full-path')?.value ?? '');
  if (!name) throw damaged('its package document is missing');
  return name;
}

function named(xml: string, local: string): XmlElement[] {
  const found: XmlElement[] = [];
  // The whole tree is parsed, which bounds the number of elements.
  const visit = (element: XmlElement): void => {
    if (element.local === local) found.push(element);
    childElements(element).forEach(visit);
  };
  visit(parseXml(xml));
  return found;
}

/** The chapters in reading order, then the rest, so that a table of contents follows its headings. */
function itemsInOrder(root: XmlElement): XmlElement[] {
  const [manifest, spine] = [childNamed(root, 'opf:manifest'), childNamed(root, 'opf:spine')];
  if (!manifest || !spine) throw damaged('its package document has no manifest or no spine');
  const positions = new Map(
    childElements(spine).map((itemref, at) => [attributeOf(itemref, 'idref')?.value, at]),
  );
  const positionOf = (item: XmlElement): number =>
    (isNavigation(item) ? undefined : positions.get(attributeOf(item, 'id')?.value)) ??
    spine.children.length;
  return childElements(manifest).sort((a, b) => positionOf(a) - positionOf(b));
}

function isNavigation(item: XmlElement): boolean {
  return attributeOf(item, 'properties')?.value.split(' ').includes('nav') ?? false;
}

function readerOf(item: XmlElement): Part['paragraphs'] {
  const type = attributeOf(item, 'media-type')?.value;
  if (type === 'application/x-dtbncx+xml') return ncxParagraphs;
  if (type !== 'application/xhtml+xml' && type !== 'text/html') return undefined;
  return isNavigation(item) ? (xml) => repeating(chapterParagraphs(xml)) : chapterParagraphs;
}

function* ncxParagraphs(xml: string): Generator<Paragraph> {
  for (const text of findElements(xml, ({ name }) => name === 'ncx:text', EPUB)) {
    if (closest(text, 'ncx:docAuthor') ?? closest(text, 'ncx:pageTarget')) continue;
    yield { ...elementParagraph(xml, text), syntax: 'xhtml', repeats: true };
  }
}

function* metadataParagraphs(xml: string): Generator<Paragraph> {
  const isProse = ({ name }: XmlElement): boolean =>
    name === 'dc:title' || name === 'dc:description';
  for (const element of findElements(xml, isProse, EPUB)) {
    // Some descriptions are escaped HTML, whose tags an engine would take for words.
    if (textOf(xml, element).includes('</')) continue;
    yield { ...elementParagraph(xml, element), syntax: 'xhtml', repeats: true };
  }
}

function* localizePackage(xml: string, target: Target, isEpub3: boolean): Generator<Edit> {
  const root = parseXml(xml, EPUB);
  const language = childNamed(childNamed(root, 'opf:metadata'), 'dc:language');
  const spine = childNamed(root, 'opf:spine');
  if (attributeOf(root, 'xml:lang')) yield setAttribute(root, 'xml:lang', target.tag);
  if (language && !isSelfClosing(language)) yield replaceSpan(language.content, target.tag);
  if (spine && isEpub3 && target.newDirection) {
    yield setAttribute(spine, 'page-progression-direction', target.newDirection);
  }
}
