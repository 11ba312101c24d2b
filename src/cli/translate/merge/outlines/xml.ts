import {
  insertion,
  lineEndOf,
  replacement,
} from '../../../../documents/formats/shared/catalogue/edits.js';
import { isEmpty, UNTRANSLATED } from '../../../../documents/formats/xliff/untranslated.js';
import { escapeAttribute } from '../../../../documents/syntax/xml/escape.js';
import {
  attributeOf,
  childElements,
  childNamed,
  type XmlElement,
} from '../../../../documents/syntax/xml/nodes.js';
import { parseXml, textOf } from '../../../../documents/syntax/xml/tree.js';
import { applied } from '../patch.js';
import { withPlainSpacing } from '../record.js';
import type { Entry, Outliner, Part, Section } from './outline.js';

// A value is its whole element, which may be `<a/>` or have attributes about its text.

const XLIFF_SECTIONS = ['file', 'body', 'group'];
const XLIFF_UNITS = ['trans-unit', 'unit'];
const ENTITY = /<!ENTITY\s+([^\s%]+)\s(?:"[^"]*"|'[^']*'|[^"'>])*>/g;

export const android: Outliner = {
  ...outliner((xml, resource) => {
    const items = resource.name === 'string-array' ? childElements(resource) : undefined;
    const forms = resource.name === 'plurals' ? childElements(resource) : undefined;
    return {
      key: resourceKeyOf(resource),
      items: items?.map(({ content }) => content),
      parts: forms?.map((form) => ({
        start: form.start,
        end: form.end,
        key: attributeOf(form, 'quantity')?.value ?? '',
        isEmpty: isEmpty(xml, form),
      })),
      isEmpty: isEmpty(xml, resource, ['item']),
    };
  }),
  withAttributes: withUnformatted,
};

export const resx = outliner((xml, data) => {
  if (data.name !== 'data') return undefined;
  return { key: nameOf(data), isEmpty: isEmpty(xml, childNamed(data, 'value')) };
});

export const xliff: Outliner = outliner(function entryOf(xml, element): ReturnType<EntryReader> {
  const { local } = element;
  const id = (attributeOf(element, 'id') ?? attributeOf(element, 'original'))?.value;
  const key = `${local} ${id ?? ''}`;
  if (XLIFF_SECTIONS.includes(local)) return { key, section: sectionOf(xml, element, entryOf) };
  if (!XLIFF_UNITS.includes(local)) return undefined;
  const segments = local === 'unit' ? named(element, 'segment') : [element];
  const [sources = [], targets = []] = ['source', 'target'].map((name) =>
    segments.flatMap((segment) => named(segment, name)),
  );
  const states = targets.map((target) => attributeOf(target, 'state')?.value);
  const [source, target] = [sources, targets].map((all) =>
    withPlainSpacing(all.map((one) => wordingOf(xml, one)).join('')),
  );
  // Many tools start a target of XLIFF 2 as a copy of its source.
  const isCopy =
    target === source && segments.every((one) => attributeOf(one, 'state')?.value === 'initial');
  return {
    key,
    parts: named(element, 'segment').map((segment, at) => partOf(xml, segment, at)),
    isEmpty: targets.every((target) => isEmpty(xml, target)),
    isDraft: isCopy || UNTRANSLATED.some((state) => states.includes(state)),
    source,
  };
});

/** Undefined for an element that is no entry. */
type EntryReader = (
  xml: string,
  element: XmlElement,
) => Omit<Entry, 'start' | 'end' | 'value'> | undefined;

function outliner(entryOf: EntryReader): Outliner {
  return {
    valuesHoldKeys: true,
    withDeclarations,
    read: (xml) => sectionOf(xml, parseXml(xml), entryOf),
  };
}

function sectionOf(xml: string, parent: XmlElement, entryOf: EntryReader): Section {
  const entries = childElements(parent).flatMap((element) => {
    const [entry, span] = [entryOf(xml, element), { start: element.start, end: element.end }];
    return entry ? [{ ...entry, ...span, value: span }] : [];
  });
  return { entries, allowsRepeats: true };
}

function nameOf(element: XmlElement): string {
  return attributeOf(element, 'name')?.value ?? '';
}

function resourceKeyOf(resource: XmlElement): string {
  const [type, product] = ['type', 'product'].map((name) => attributeOf(resource, name)?.value);
  return `${type ?? resource.name} ${nameOf(resource)} ${product ?? ''}`;
}

/** Android does not build a string with a bare `%` unless each language has `formatted="false"`. */
function withUnformatted(output: string, source: string): string {
  const unformatted = childElements(parseXml(source)).filter(
    (resource) => attributeOf(resource, 'formatted')?.value === 'false',
  );
  const keys = new Set(unformatted.map(resourceKeyOf));
  const edits = childElements(parseXml(output)).flatMap((resource) => {
    const [own, last] = [attributeOf(resource, 'formatted'), resource.attributes.at(-1)];
    if (!last || !keys.has(resourceKeyOf(resource))) return [];
    return own ? replacement(own, 'false') : insertion(last.end + 1, ' formatted="false"');
  });
  return applied(output, edits);
}

/** Its key has its source, since a tool may have cut the unit into other segments. */
function partOf(xml: string, segment: XmlElement, at: number): Part {
  const [source, target] = ['source', 'target'].map((name) =>
    withPlainSpacing(
      named(segment, name)
        .map((one) => wordingOf(xml, one))
        .join(''),
    ),
  );
  const isCopy = target === source && attributeOf(segment, 'state')?.value === 'initial';
  const { start, end } = segment;
  return {
    start,
    end,
    key: `${at} ${source}`,
    isEmpty: isCopy || isEmpty(xml, named(segment, 'target')[0]),
  };
}

function named(parent: XmlElement, local: string): XmlElement[] {
  return childElements(parent).filter((child) => child.local === local);
}

/** The text of a source with the ids of its placeholders, which a target must have too. */
function wordingOf(xml: string, element: XmlElement): string {
  const parts = element.children.map((child) => {
    if (child.kind !== 'element') return textOf(xml, child);
    const isPlaceholder = ['x', 'ph'].includes(child.local);
    return isPlaceholder ? `<${attributeOf(child, 'id')?.value ?? ''}>` : wordingOf(xml, child);
  });
  return parts.join('');
}

function withDeclarations(output: string, source: string): string {
  const [root, sourceRoot] = [parseXml(output), parseXml(source)];
  const namespaces = sourceRoot.attributes.flatMap(({ name, value }) => {
    const isUsed = name.startsWith('xmlns:') && output.includes(`${name.slice('xmlns:'.length)}:`);
    return isUsed && !attributeOf(root, name) ? ` ${name}="${escapeAttribute(value)}"` : [];
  });
  const nameEnd = root.start + `<${root.prefix}${root.local}`.length;
  const edits = [insertion(nameEnd, namespaces.join(''))];

  const prolog = output.slice(0, root.start);
  const known = new Set(Array.from(prolog.matchAll(ENTITY), ([, name]) => name));
  const lacking = [...source.slice(0, sourceRoot.start).matchAll(ENTITY)].filter(
    ([, name]) => !known.has(name),
  );
  if (lacking.some(([, name]) => output.includes(`&${name};`))) {
    // All are copied, since one may use another.
    const entities = lacking.map(([entity]) => entity).join('');
    const doctype = /<!DOCTYPE[^[>]*(\[)?/.exec(prolog);
    edits.push(
      doctype
        ? insertion(doctype.index + doctype[0].length, doctype[1] ? entities : ` [${entities}]`)
        : insertion(root.start, `<!DOCTYPE ${root.name} [${entities}]>${lineEndOf(output)}`),
    );
  }
  return applied(output, edits);
}
