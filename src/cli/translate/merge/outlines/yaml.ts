import { isMap, isNode, isPair, isScalar, isSeq, parseAllDocuments, visit } from 'yaml';
import { malformed } from '../../../../documents/formats/shared/catalogue/edits.js';
import { isLanguage } from '../../../../documents/formats/shared/catalogue/languages.js';
import { parseYaml } from '../../../../documents/formats/yaml/parse.js';
import type { Span } from '../../../../documents/passage.js';
import { type Entry, isBlank, type Item, type Outliner, type Section } from './outline.js';

export const yaml: Outliner = {
  isNested: true,
  read(text) {
    // This parser names the line of a fault.
    parseYaml(text);
    const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, '\n'), { uniqueKeys: false });
    const roots = documents.flatMap((document, at) => {
      visit(document, {
        Alias(_, alias) {
          if (alias.resolve(document)) return;
          throw malformed('YAML', text, alias.range?.[0] ?? 0, `*${alias.source} has no anchor`);
        },
      });
      const span = spanOf(text, document.contents);
      return span.start < span.end ? [entryOf(text, `${at}`, span, document.contents)] : [];
    });
    for (const { section } of roots) {
      // In a file of Rails, the only key at the top is the locale.
      const [only, second] = section?.entries ?? [];
      if (only && !second && isLanguage(only.key)) only.key = '';
    }
    return (roots.length === 1 && roots[0]?.section) || { entries: roots };
  },
};

/** A value starts at its colon, since a list or a block starts on the next line. */
function entryOf(text: string, key: string, whole: Span, node: unknown, from = whole.start): Entry {
  const entry = { ...whole, key, value: { start: from, end: whole.end } };
  if (isMap(node)) return { ...entry, section: sectionOf(text, node.items, node.flow) };
  const items = isSeq(node) ? scalarsIn(text, node) : undefined;
  return { ...entry, items, isEmpty: isBlank(text, entry.value) };
}

function sectionOf(
  text: string,
  pairs: { key: unknown; value: unknown }[],
  hasCommas: boolean | undefined,
): Section {
  const entries = pairs.map(({ key, value }) => {
    const name = spanOf(text, key);
    // An empty value lies after the space that a comment needs.
    const end = text.slice(0, spanOf(text, value).end).trimEnd().length;
    const whole = { start: name.start, end: Math.max(name.end, end) };
    const written = isScalar(key) ? key.source : undefined;
    return entryOf(text, written ?? text.slice(name.start, name.end), whole, value, name.end);
  });
  return { entries, hasCommas };
}

function scalarsIn(text: string, node: unknown, path = ''): Item[] {
  if (!isMap(node) && !isSeq(node)) return [{ ...spanOf(text, node), path }];
  return node.items.flatMap((item, at) =>
    isPair(item)
      ? scalarsIn(text, item.value, `${path}.${String(item.key)}`)
      : scalarsIn(text, item, `${path}[${at}]`),
  );
}

/** The library's range of a block includes the comments and line ends after it. */
function spanOf(text: string, node: unknown): Span {
  const [start = 0, end = 0] = isNode(node) ? (node.range ?? []) : [];
  const last = (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return { start, end: spanOf(text, isPair(last) ? (last.value ?? last.key) : last).end };
  return { start, end: start + text.slice(start, end).trimEnd().length };
}
