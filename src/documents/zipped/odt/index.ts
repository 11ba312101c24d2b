import { attributeOf, childElements, childNamed } from '../../xml/nodes.js';
import { parseXml } from '../../xml/tree.js';
import type { Archive } from '../archive.js';
import type { Part } from '../part.js';
import { passwordProtected } from '../refusals.js';
import { localizeOdt } from './localize.js';
import { ODF } from './namespaces.js';
import { odtParagraphs } from './paragraphs.js';

const MANIFEST = 'META-INF/manifest.xml';
/** Not spreadsheets, whose formulas may depend on their text. */
const EMBEDDED = /opendocument\.(?:chart|text|presentation|graphics)$/;

export function odtParts(archive: Archive): Part[] {
  const entries = archive.find(MANIFEST)
    ? childElements(archive.parse(MANIFEST, (xml) => parseXml(xml, ODF)))
    : [];
  if (entries.some((entry) => childNamed(entry, 'manifest:encryption-data'))) {
    throw passwordProtected();
  }
  const embedded = entries
    .filter((entry) => EMBEDDED.test(attributeOf(entry, 'manifest:media-type')?.value ?? ''))
    .map((entry) => `${attributeOf(entry, 'manifest:full-path')?.value}content.xml`);
  // Headers and footers are in styles.xml.
  const optional = ['styles.xml', 'meta.xml', ...embedded].flatMap(
    (name) => archive.find(name) ?? [],
  );
  const names = new Set([archive.find('content.xml') ?? 'content.xml', ...optional]);
  return [...names].map((name) => ({ name, paragraphs: odtParagraphs, localize: localizeOdt }));
}
