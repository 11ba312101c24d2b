import { joinNotes } from '../../syntax/messages/notes.js';
import type { Rewrite } from '../../passage.js';
import { declareUtf8 } from '../../syntax/xml/declaration.js';
import { escapeAttribute } from '../../syntax/xml/escape.js';
import {
  attributeOf,
  childElements,
  isSelfClosing,
  type XmlElement,
} from '../../syntax/xml/nodes.js';
import { parseXml, textOf } from '../../syntax/xml/tree.js';
import {
  blanksBefore,
  insertion,
  lineEndOf,
  malformed,
  replacement,
  whenFinished,
} from '../shared/catalogue/edits.js';
import { checkSameLanguage } from '../shared/catalogue/languages.js';
import type { Reader } from '../format.js';
import { type ContentOptions, copyOfContent, inherited } from './content.js';
import { isEmpty, UNTRANSLATED } from './untranslated.js';

const CONTAINERS = ['file', 'body', 'group'];
const APPROVED = ['final', 'signed-off', 'reviewed'];
const MACHINE_MADE = { state: 'needs-review-translation', 'state-qualifier': 'mt-suggestion' };

export const xliffRewrites: Reader = (xml, newlines, options) => {
  if (xml.trim() === '') return [];
  const lineEnd = lineEndOf(xml);
  return new XliffReader(xml, { ...options, newlines, lineEnd, context: 'xliff' }).read();
};

class XliffReader {
  private readonly rewrites: Rewrite[] = [];

  constructor(
    private readonly xml: string,
    private readonly options: ContentOptions,
  ) {}

  read(): Rewrite[] {
    const { xml } = this;
    const root = parseXml(xml);
    if (root.local !== 'xliff') {
      throw malformed(
        'XLIFF',
        xml,
        root.start,
        `its root is <${root.name}>, not <xliff>. Send it with the format xml`,
      );
    }
    const prolog = declareUtf8(xml.slice(0, root.start));
    this.rewrites.push(replacement({ start: 0, end: root.start }, prolog));
    if (attributeOf(root, 'version')?.value.startsWith('2')) this.setLanguage(root, 'trgLang');
    else for (const file of childrenNamed(root, 'file')) this.setLanguage(file, 'target-language');
    this.readContainer(root);
    return this.rewrites.sort((a, b) => a.start - b.start);
  }

  private setLanguage(element: XmlElement, name: string): void {
    const { targetLang } = this.options;
    if (targetLang) this.rewrites.push(this.setAttribute(element, name, targetLang));
  }

  private readContainer(container: XmlElement): void {
    for (const element of childElements(container)) {
      if (element.namespace !== container.namespace) continue;
      if (CONTAINERS.includes(element.local)) this.readContainer(element);
      else if (inherited(element, 'translate') === 'no') continue;
      else if (element.local === 'trans-unit') this.readTransUnit(element);
      else if (element.local === 'unit') this.readUnit(element);
    }
  }

  /** XLIFF 1. */
  private readTransUnit(unit: XmlElement): void {
    const source = childrenNamed(unit, 'seg-source')[0] ?? this.sourceOf(unit);
    const [target] = childrenNamed(unit, 'target');
    const state = attributeOf(target, 'state')?.value;
    if (attributeOf(unit, 'approved')?.value === 'yes' || !this.needsTarget(source, target, state))
      return this.checkKept(target, 'target-language');
    const edits = this.targetEdits(source, target, this.noteOf(unit), MACHINE_MADE);
    if (target) edits.push(...this.keptDraft(source, target));
    this.rewrites.push(whenFinished(this.xml, edits));
  }

  /** XLIFF 2. */
  private readUnit(unit: XmlElement): void {
    const note = this.noteOf(childrenNamed(unit, 'notes')[0]);
    for (const segment of childrenNamed(unit, 'segment')) {
      const source = this.sourceOf(segment);
      const [target] = childrenNamed(segment, 'target');
      const state = attributeOf(segment, 'state')?.value;
      if (!this.needsTarget(source, target, state)) {
        this.checkKept(target, 'trgLang');
        continue;
      }
      const edits = [
        // It refines the old state.
        ...this.removeAttribute(segment, 'subState'),
        this.setAttribute(segment, 'state', 'translated'),
        ...this.targetEdits(source, target, note, {}),
      ];
      this.rewrites.push(whenFinished(this.xml, edits));
    }
  }

  private checkKept(target: XmlElement | undefined, languageAttribute: string): void {
    if (isEmpty(this.xml, target)) return;
    checkSameLanguage(inherited(target, languageAttribute) ?? '', this.options.targetLang);
  }

  /** Moves what a person wrote in a target to an `alt-trans`. */
  private keptDraft(source: XmlElement, target: XmlElement): Rewrite[] {
    const { xml } = this;
    if (isEmpty(xml, target) || textOf(xml, target) === textOf(xml, source)) return [];
    const name = `${target.prefix}alt-trans`;
    const draft = `<${name} alttranstype="previous-version">${xml.slice(target.start, target.end)}</${name}>`;
    return [insertion(target.end, blanksBefore(xml, target.start) + draft)];
  }

  private needsTarget(
    source: XmlElement,
    target: XmlElement | undefined,
    state = 'initial',
  ): boolean {
    const { xml } = this;
    if (APPROVED.includes(state) || isEmpty(xml, source)) return false;
    if (!target || isEmpty(xml, target) || UNTRANSLATED.includes(state)) return true;
    // Many tools start a target as a copy of its source.
    return state === 'initial' && textOf(xml, target) === textOf(xml, source);
  }

  private targetEdits(
    source: XmlElement,
    target: XmlElement | undefined,
    note: string | undefined,
    attributes: Record<string, string>,
  ): Rewrite[] {
    const { xml, options } = this;
    const content = copyOfContent(xml, source, { ...options, note });
    const name = `${(target ?? source).prefix}target`;
    if (!target) {
      const space = attributeOf(source, 'xml:space')?.value;
      const all = Object.entries(space ? { 'xml:space': space, ...attributes } : attributes);
      const tag = `<${name}${all.map(([key, value]) => writeAttribute(key, value)).join('')}>`;
      const at = source.end;
      return [
        insertion(at, blanksBefore(xml, source.start) + tag),
        { ...content, start: at, end: at },
        insertion(at, `</${name}>`),
      ];
    }
    const language = attributeOf(target, 'xml:lang') && options.targetLang;
    const all = Object.entries(language ? { ...attributes, 'xml:lang': language } : attributes);
    const edits = all.map(([key, value]) => this.setAttribute(target, key, value));
    if (!isSelfClosing(target)) return [...edits, { ...content, ...target.content }];
    const { end } = target;
    return [
      ...edits,
      replacement({ start: end - '/>'.length, end }, '>'),
      { ...content, start: end, end },
      insertion(end, `</${name}>`),
    ];
  }

  private setAttribute(element: XmlElement, name: string, value: string): Rewrite {
    const attribute = attributeOf(element, name);
    if (attribute) return replacement(attribute, escapeAttribute(value));
    const last = element.attributes.at(-1);
    const nameEnd = element.start + `<${element.prefix}${element.local}`.length;
    return insertion(last ? last.end + 1 : nameEnd, writeAttribute(name, value));
  }

  private removeAttribute(element: XmlElement, name: string): Rewrite[] {
    const attribute = attributeOf(element, name);
    if (!attribute) return [];
    const nameStart = this.xml.lastIndexOf(name, attribute.start - name.length);
    const start = nameStart - blanksBefore(this.xml, nameStart).length;
    return [replacement({ start, end: attribute.end + 1 }, '')];
  }

  private sourceOf(parent: XmlElement): XmlElement {
    const [source] = childrenNamed(parent, 'source');
    if (source) return source;
    throw malformed('XLIFF', this.xml, parent.start, `<${parent.name}> has no <source>`);
  }

  private noteOf(parent: XmlElement | undefined): string | undefined {
    const notes = (parent ? childrenNamed(parent, 'note') : [])
      // Angular keeps file names and line numbers in notes.
      .filter((note) => attributeOf(note, 'category')?.value !== 'location');
    return joinNotes(notes.map((note) => textOf(this.xml, note).trim()).join('\n'));
  }
}

function childrenNamed(parent: XmlElement, local: string): XmlElement[] {
  return childElements(parent).filter(
    (child) => child.local === local && child.namespace === parent.namespace,
  );
}

function writeAttribute(name: string, value: string): string {
  return ` ${name}="${escapeAttribute(value)}"`;
}
