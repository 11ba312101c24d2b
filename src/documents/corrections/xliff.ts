import type { SegmentText } from '../document.js';
import { marksProblem, readMarks } from '../marks.js';
import { countsInNote } from '../syntax/messages/plurals.js';
import { escapeAttribute, escapeText } from '../syntax/xml/escape.js';
import { childElements, type XmlElement } from '../syntax/xml/nodes.js';
import { findElements, textOf } from '../syntax/xml/tree.js';
import { PLACEHOLDER_TYPE, readUnit, valueOf } from './inline.js';
import { lineFinder, type Unit } from './unit.js';

const PRODUCT = 'Fanfold';
const REVIEWED = ['final', 'signed-off', 'reviewed'];
const NOT_REVIEWED = 'it is not marked as final, signed-off, reviewed or approved';

/** The units of XLIFF 1, or the segments of XLIFF 2. */
export function* xliffUnits(xml: string): Generator<Unit> {
  const lineOf = lineFinder(xml);
  for (const unit of findElements(xml, ({ local }) => local === 'trans-unit' || local === 'unit')) {
    const notes = childrenNamed(childrenNamed(unit, 'notes')[0] ?? unit, 'note');
    const counts = countsInNote(notes.map((note) => textOf(xml, note)).join('\n'));
    for (const parent of unit.local === 'unit' ? childrenNamed(unit, 'segment') : [unit]) {
      const [[source], [target]] = [
        childrenNamed(parent, 'source'),
        childrenNamed(parent, 'target'),
      ];
      if (!source) continue;
      const state = valueOf(target, 'state') ?? valueOf(parent, 'state') ?? '';
      const isReviewed = REVIEWED.includes(state) || valueOf(unit, 'approved') === 'yes';
      yield {
        where: lineOf(parent.start),
        ...(target && isReviewed
          ? readUnit(xml, source, target)
          : { source: textOf(xml, source), target: '', unfit: NOT_REVIEWED }),
        sourceLang: inherited(unit, 'source-language', 'srcLang'),
        targetLang: inherited(unit, 'target-language', 'trgLang') ?? valueOf(target, 'xml:lang'),
        counts,
        isSegment: inherited(unit, 'product-name') === PRODUCT,
      };
    }
  }
}

function childrenNamed(parent: XmlElement, name: string): XmlElement[] {
  return childElements(parent).filter(({ local }) => local === name);
}

function inherited(element: XmlElement | undefined, ...names: string[]): string | undefined {
  return element && (valueOf(element, ...names) ?? inherited(element.parent, ...names));
}

export function xliffStart(name: string, sourceLang: string, targetLang: string): string {
  const languages = `source-language="${escapeAttribute(sourceLang)}" target-language="${escapeAttribute(targetLang)}"`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file original="${escapeAttribute(name)}" ${languages} datatype="plaintext" product-name="${PRODUCT}">
    <body>\n`;
}

export const XLIFF_END = '    </body>\n  </file>\n</xliff>\n';

export interface ReviewedSegment extends SegmentText {
  index: number;
  result: string | null;
  corrected: boolean;
}

/** Nothing is written as final, or an old file would undo newer corrections when it came back. */
export function xliffUnit(segment: ReviewedSegment, note: string | undefined): string {
  const { index, source, marks, result, corrected } = segment;
  const state = corrected
    ? 'state="translated" state-qualifier="exact-match"'
    : 'state="needs-review-translation" state-qualifier="mt-suggestion"';
  const hasTarget = result !== null && !marksProblem(segment, result);
  const lines = [
    `<trans-unit id="${index}" xml:space="preserve">`,
    `  <source>${inlineOf(source, marks)}</source>`,
    hasTarget && `  <target ${state}>${inlineOf(result, marks)}</target>`,
    note && `  <note>${escapeText(note)}</note>`,
    '</trans-unit>',
  ];
  return lines.map((line) => (line ? `      ${line}\n` : '')).join('');
}

function inlineOf(text: string, marks: string | null): string {
  return readMarks(text, marks)
    .map((piece) => {
      if (typeof piece === 'string') return escapeText(piece);
      const { id, side, mark } = piece;
      if (side !== 'single') return side === 'open' ? `<g id="${id}">` : '</g>';
      if (typeof mark !== 'string') return `<x id="${id}"/>`;
      return `<ph id="${id}" ctype="${PLACEHOLDER_TYPE}">${escapeText(mark)}</ph>`;
    })
    .join('');
}
