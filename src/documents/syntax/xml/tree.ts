import { tooLarge } from '../../document.js';
import type { XmlElement, XmlNode } from './nodes.js';
import { decodeReferences } from './references.js';
import { type ScanOptions, scanXml } from './scan.js';
import type { XmlSource } from './source.js';

/** Elements, attributes and texts in one tree. Each takes a few hundred bytes. */
const MAX_NODES = 500_000;
const MAX_LENGTH = 16_000_000;

/** The root element, with everything inside it. */
export function parseXml(xml: XmlSource, options?: ScanOptions): XmlElement {
  const [root] = [...findElements(xml, () => true, options)];
  return root as XmlElement;
}

/**
 * The outermost elements that are wanted, each with everything inside it. Only one is in memory at
 * a time, and of a stream only its text can be read. `isWanted` sees each element at its start tag.
 */
export function* findElements(
  xml: XmlSource,
  isWanted: (element: XmlElement) => boolean,
  options?: ScanOptions,
): Generator<XmlElement> {
  const open: XmlElement[] = [];
  let nodes = 0;
  let latest: XmlElement | undefined;
  // The text of a root is read after the scan has ended.
  const heldFrom = (): number | undefined =>
    open.length > 0 || !latest?.parent ? latest?.start : undefined;
  for (const event of scanXml(xml, { ...options, heldFrom })) {
    if (event.kind === 'end') {
      if (open.pop() && open.length === 0) yield event.element;
      continue;
    }
    const parent = open.at(-1);
    if (parent) parent.children.push(event);
    else nodes = 0;
    if (event.kind === 'element' && (parent || isWanted(event))) open.push(event);
    nodes += event.kind === 'element' ? 1 + event.attributes.length : 1;
    const [top] = open;
    latest = top ?? latest;
    if (top && (nodes > MAX_NODES || event.end - top.start > MAX_LENGTH)) {
      throw tooLarge(
        `<${top.name}> holds more than ${MAX_NODES} elements and attributes, ` +
          `or ${MAX_LENGTH} characters, the limit.`,
      );
    }
  }
}

/** All the text in a node, with references decoded. */
export function textOf(xml: XmlSource, node: XmlNode): string {
  if (node.kind === 'element') return node.children.map((child) => textOf(xml, child)).join('');
  const written = xml.slice(node.start, node.end);
  return node.kind === 'cdata' ? written : decodeReferences(written);
}
