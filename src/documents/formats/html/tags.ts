import { QuoteType, Tokenizer } from 'htmlparser2';
import type { Span } from '../../passage.js';

interface Attribute extends Span {
  name: string;
  quoted: boolean;
}

export interface StartTag extends Span {
  name: string;
  /** Those that have a value. Their spans are the values'. */
  attributes: Attribute[];
  selfClosing: boolean;
}

interface TagHandler {
  text(span: Span): void;
  startTag(tag: StartTag): void;
  endTag(name: string, span: Span): void;
  inForeignContent(): boolean;
}

/** Reports the text and the tags of HTML. Comments and declarations are the gaps between them. */
export function scanTags(html: string, handler: TagHandler): void {
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const ignore = (): void => {};
  let tag = { name: '', start: 0, attributes: [] as Attribute[] };
  let attribute = { name: '', start: 0, end: 0 };
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      ontext(start, end) {
        // After an unfinished end tag the tokenizer reports a start of -1.
        if (start >= 0) handler.text({ start, end });
      },
      onopentagname(start, end) {
        tag = { name: nameAt(start, end), start: start - '<'.length, attributes: [] };
      },
      onattribname: (start, end) => (attribute = { name: nameAt(start, end), start, end: start }),
      onattribdata: (start, end) => (attribute = { name: attribute.name, start, end }),
      onattribend(quote) {
        if (attribute.end === attribute.start) return;
        tag.attributes.push({ ...attribute, quoted: quote !== QuoteType.Unquoted });
      },
      onopentagend: (last) => handler.startTag({ ...tag, end: last + 1, selfClosing: false }),
      onselfclosingtag: (last) => handler.startTag({ ...tag, end: last + 1, selfClosing: true }),
      onclosetag(start, nameEnd) {
        const end = html.indexOf('>', nameEnd) + 1;
        if (end > 0) handler.endTag(nameAt(start, nameEnd), { start: start - '</'.length, end });
      },
      isInForeignContext: () => handler.inForeignContent(),
      onattribentity: ignore,
      ontextentity: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
