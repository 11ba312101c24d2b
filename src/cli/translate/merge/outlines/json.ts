import jsonc, { type Node } from 'jsonc-parser';
import { parseJson } from '../../../../documents/formats/json/parse.js';
import {
  hasText,
  membersOf,
  parseCatalogue,
} from '../../../../documents/formats/xcstrings/catalogue.js';
import type { Span } from '../../../../documents/passage.js';
import { without } from '../patch.js';
import {
  type Entry,
  isBlank,
  type Item,
  type Outliner,
  type Part,
  type Section,
} from './outline.js';

/** `strings`, a key, `localizations` and a language. */
const LOCALIZATION_DEPTH = 4;

export const json: Outliner = { isNested: true, read: (document) => outlineOf(document) };

/** A localisation is one value, since each language has its own variations. */
export const xcstrings: Outliner = {
  isNested: true,
  isSorted: true,
  read: (document) => outlineOf(document, LOCALIZATION_DEPTH),
  // Other languages would count towards the limit of a request, and the target's would stay.
  adaptSource(source) {
    const { sourceLanguage } = parseCatalogue(source);
    return without(
      source,
      outlineOf(source, LOCALIZATION_DEPTH),
      ({ key }, path) => path.length === LOCALIZATION_DEPTH && key !== sourceLanguage,
    );
  },
};

function outlineOf(document: string, depth = Infinity): Section {
  // This parser names the line of a fault.
  parseJson(document);
  const entryOf = (key: string, whole: Span, node: Node, level: number): Entry => {
    const value = spanOf(node);
    if (level === depth)
      return { ...whole, key, value, parts: unitsIn(node), isEmpty: !hasText(node) };
    if (node.type === 'object') return { ...whole, key, value, section: sectionOf(node, level) };
    const items = node.type === 'array' ? scalarsIn(node) : undefined;
    return { ...whole, key, value, items, isEmpty: isBlank(document, value) };
  };
  const sectionOf = (object: Node, level: number): Section => ({
    hasCommas: true,
    entries: (object.children ?? []).map((property) => {
      const [key, value] = property.children as [Node, Node];
      return entryOf(key.value as string, spanOf(property), value, level + 1);
    }),
  });
  const root = jsonc.parseTree(document);
  if (root?.type === 'object') return sectionOf(root, 0);
  return { entries: root ? [entryOf('', spanOf(root), root, 0)] : [] };
}

function unitsIn(node: Node, key = ''): Part[] {
  return [...membersOf(node)].flatMap(([name, child]) =>
    name === 'stringUnit'
      ? { ...spanOf(child), key, isEmpty: !hasText(child) }
      : unitsIn(child, `${key}.${name}`),
  );
}

function scalarsIn(node: Node, path = ''): Item[] {
  if (!node.children) return [{ ...spanOf(node), path }];
  return node.children.flatMap((child, at) => {
    if (child.type !== 'property') return scalarsIn(child, `${path}[${at}]`);
    const [key, value] = child.children as [Node, Node];
    return scalarsIn(value, `${path}.${key.value as string}`);
  });
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}
