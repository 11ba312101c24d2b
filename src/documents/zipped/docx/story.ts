import { childElements, childNamed, closest, type XmlElement } from '../../xml/nodes.js';
import { findElements } from '../../xml/tree.js';
import { holdsDrawingText, paragraphsOfDrawing } from '../ooxml/drawing.js';
import { OOXML } from '../ooxml/namespaces.js';
import { attributeParagraphs, type Paragraph } from '../paragraph.js';
import { Fields } from './fields.js';
import { DELETED, holdsData, InlineReader } from './inlines.js';

const PROSE_ATTRIBUTES = new Map([
  ['w:hyperlink', ['w:tooltip']],
  ['w:tblCaption', ['w:val']],
  ['w:tblDescription', ['w:val']],
  ['v:shape', ['alt']],
  ['v:textpath', ['string']],
]);

/** A story is a flow of text: the body, a header, the notes or the comments. */
export function* storyParagraphs(xml: string): Generator<Paragraph> {
  const story = new Story(xml);
  const isWanted = ({ name }: XmlElement): boolean =>
    name === 'w:p' || name === 'w:sdtPr' || PROSE_ATTRIBUTES.has(name);
  const fields = new Fields();
  for (const element of findElements(xml, isWanted, OOXML)) {
    story.visit(element, fields);
    yield* story.found.splice(0);
  }
}

class Story {
  readonly found: Paragraph[] = [];
  /** The latest content control whose text Word fills in. */
  private dataControl: XmlElement | undefined;

  constructor(private readonly xml: string) {}

  visit(element: XmlElement, fields: Fields): void {
    const { name } = element;
    if (DELETED.includes(name)) return;
    if (name === 'w:sdtPr' && holdsData(element)) this.dataControl = element.parent;
    else if (name === 'w:p') this.addParagraph(element, fields);
    else if (name === 'w:txbxContent') fields = new Fields();
    else if (holdsDrawingText(element)) this.found.push(...paragraphsOfDrawing(this.xml, element));
    else if (PROSE_ATTRIBUTES.has(name)) {
      this.found.push(
        ...attributeParagraphs(element, PROSE_ATTRIBUTES.get(name), { repeats: true }),
      );
    }
    for (const child of element.children) if (child.kind === 'element') this.visit(child, fields);
  }

  private addParagraph(element: XmlElement, fields: Fields): void {
    const start = childNamed(element, 'w:pPr')?.end ?? element.content.start;
    const children = childElements(element).filter((child) => child.start >= start);
    const inlines = new InlineReader(this.xml, fields).read(children);
    if (this.dataControl && closest(element, 'w:sdt') === this.dataControl) return;
    // Word stores a text box twice, the second time for older programs.
    const repeats = closest(element, 'mc:Fallback') !== undefined;
    this.found.push({ start, end: element.content.end, syntax: 'word', inlines, repeats });
  }
}
