import { attributeOf, type XmlElement } from '../../xml/nodes.js';
import { findElements, textOf } from '../../xml/tree.js';
import type { Archive } from '../archive.js';
import { OOXML } from '../ooxml/namespaces.js';
import { partsByType } from '../ooxml/package.js';
import { tooMuchMarkup } from '../refusals.js';
import { unescapeCell } from './strings.js';

const MAX_STRINGS = 1_000_000;
const PARTS = /\.main\+xml|spreadsheetml\.(?:worksheet|table|pivotTable|pivotCacheDefinition)\+xml/;
const FORMULAS =
  'f formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula'.split(' ');
/** The attributes that must agree with the text of a cell. */
const ATTRIBUTES = new Map([
  ['x:tableColumn', ['name', 'totalsRowLabel']],
  ['x:filter', ['val']],
  ['x:customFilter', ['val']],
  ['x:cacheField', ['name']],
  ['x:dataField', ['name']],
  ['x:s', ['v']],
]);

/**
 * The strings that a workbook refers to by their text: the headers of tables, and what formulas,
 * lists, filters and pivot tables compare cells with. Translating them would change results.
 */
export class ReferencedStrings {
  private strings: Set<string> | undefined;
  /** Sheets and names, which `INDIRECT` can take from a cell. */
  private readonly names: string[] = [];
  private usesIndirect = false;

  constructor(private readonly archive: Archive) {}

  has(text: string): boolean {
    return (this.strings ??= this.collect()).has(normalize(text));
  }

  private collect(): Set<string> {
    const strings = new Set<string>();
    const isWanted = ({ name, local }: XmlElement): boolean =>
      name === 'x:sheet' || ATTRIBUTES.has(name) || FORMULAS.includes(local);
    for (const { name } of partsByType(this.archive, [[PARTS, {}]])) {
      this.archive.parse(name, (xml) => {
        for (const element of findElements(xml, isWanted, OOXML)) {
          for (const text of this.stringsIn(xml, element)) strings.add(normalize(text));
          if (strings.size + this.names.length > MAX_STRINGS) throw tooMuchMarkup();
        }
      });
    }
    if (this.usesIndirect) for (const name of this.names) strings.add(normalize(name));
    return strings;
  }

  private *stringsIn(xml: string, element: XmlElement): Generator<string> {
    if (element.name === 'x:sheet' || element.name === 'x:definedName') {
      this.names.push(attributeOf(element, 'name')?.value ?? '');
    }
    for (const name of ATTRIBUTES.get(element.name) ?? []) {
      yield unescapeCell(attributeOf(element, name)?.value ?? '');
    }
    if (FORMULAS.includes(element.local)) {
      const formula = textOf(xml, element);
      this.usesIndirect ||= /INDIRECT\(/i.test(formula);
      yield* literalsOf(formula, element.parent?.local === 'dataValidation');
    }
    for (const child of element.children) {
      if (child.kind === 'element') yield* this.stringsIn(xml, child);
    }
  }
}

/** A drop-down list is one literal with commas, and a criterion may read `"<>Paid"` or `"Paid*"`. */
function* literalsOf(formula: string, isList: boolean): Generator<string> {
  for (const [quoted] of formula.matchAll(/(?:"[^"]*"){1,256}/g)) {
    const literal = quoted.slice(1, -1).replaceAll('""', '"');
    yield literal;
    yield literal.replace(/^[<>=*]{1,3}|\*$/g, '');
    if (isList) yield* literal.split(',');
  }
}

/** Excel compares text without regard to case. */
function normalize(text: string): string {
  return text.replaceAll('\r', '').trim().toLowerCase();
}
