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
import { applied, type Edit, leavesOf } from '../patch.js';
import { withPlainSpacing } from '../record.js';
import { type Entry, type Outliner, type Part, samePart, type Section } from './outline.js';

// A value is its whole element, which may be `<a/>` or have attributes about its text.

const XLIFF_SECTIONS = ['file', 'body', 'group'];
const XLIFF_UNITS = ['trans-unit', 'unit'];
const XLIFF_PARTS = ['segment', 'ignorable'];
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

export const xliff: Outliner = { ...outliner(xliffEntryOf), recut };

function xliffEntryOf(xml: string, element: XmlElement): ReturnType<EntryReader> {
  const { local } = element;
  const id = (attributeOf(element, 'id') ?? attributeOf(element, 'original'))?.value;
  const key = `${local} ${id ?? ''}`;
  if (XLIFF_SECTIONS.includes(local))
    return { key, section: sectionOf(xml, element, xliffEntryOf) };
  if (!XLIFF_UNITS.includes(local)) return undefined;
  const parts = childElements(element).filter((child) => XLIFF_PARTS.includes(child.local));
  const segments = local === 'unit' ? named(element, 'segment') : [element];
  const targets = segments.flatMap((segment) => named(segment, 'target'));
  const states = targets.map((target) => attributeOf(target, 'state')?.value);
  return {
    key,
    parts: parts.map((part, at) => partOf(xml, part, at)),
    isEmpty: targets.every((target) => isEmpty(xml, target)),
    isDraft: isCopy(xml, segments) || UNTRANSLATED.some((state) => states.includes(state)),
    // A tool that cuts a unit may put the spaces between its sentences into `<ignorable>`.
    source: wordingIn(xml, local === 'unit' ? parts : segments, 'source'),
  };
}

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
function partOf(xml: string, part: XmlElement, at: number): Part {
  const { start, end, local } = part;
  return {
    start,
    end,
    key: `${at} ${wordingIn(xml, [part], 'source')}`,
    isEmpty: local === 'segment' && (isCopy(xml, [part]) || isEmpty(xml, named(part, 'target')[0])),
  };
}

/** Many tools start a target of XLIFF 2 as a copy of its source. */
function isCopy(xml: string, segments: XmlElement[]): boolean {
  return (
    segments.every((segment) => attributeOf(segment, 'state')?.value === 'initial') &&
    wordingIn(xml, segments, 'target') === wordingIn(xml, segments, 'source')
  );
}

/** An empty segment of the output can be filled only if the source that is sent has it too. */
function recut(source: string, output: string): string {
  const olds = new Map(leavesOf(xliff.read(output)));
  const edits = leavesOf(xliff.read(source)).flatMap(([path, unit]): Edit[] => {
    const old = olds.get(path);
    if (!old?.parts || old.isEmpty || old.isDraft || old.source !== unit.source) return [];
    const [first, last] = [unit.parts?.[0], unit.parts?.at(-1)];
    const lacksPart = old.parts.some((part) => part.isEmpty && !samePart(unit, part));
    if (!first || !last || !lacksPart) return [];
    const parts = old.parts.map((part) => {
      const written = output.slice(part.start, part.end);
      return part.isEmpty ? written : withSourceOnly(written);
    });
    return [{ start: first.start, end: last.end, text: parts.join('') }];
  });
  return edits.length > 0 ? withDeclarations(applied(source, edits), output) : source;
}

function withSourceOnly(part: string): string {
  const element = parseXml(part);
  const sources = named(element, 'source').map(({ start, end }) => part.slice(start, end));
  return `<${element.name}>${sources.join('')}</${element.name}>`;
}

function named(parent: XmlElement, local: string): XmlElement[] {
  return childElements(parent).filter((child) => child.local === local);
}

function wordingIn(xml: string, parts: XmlElement[], side: 'source' | 'target'): string {
  const elements = parts.flatMap((part) => named(part, side));
  return withPlainSpacing(elements.map((element) => wordingOf(xml, element)).join(''));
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
