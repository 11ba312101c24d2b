import type { EscapeContext } from '../../layout.js';
import type { Passage, Token } from '../../passage.js';
import { attributePassage, holdsProse } from '../html/attributes.js';
import { names } from '../html/elements.js';
import { HtmlReader } from '../html/reader.js';
import type { StartTag } from '../html/tags.js';
import type { Fragment } from '../references.js';
import type { Embed } from './embed.js';
import type { MaskedPage } from './mask.js';

const COMPONENT = /^<[A-Z]\w*[a-z]/;
const PROSE_PROPS = names('caption description heading label subtitle summary tagline text');
/** Components that show code or the names of files. */
const CODE_COMPONENTS = names(`Code CodeBlock FileTree InlineCode InlineMath BlockMath Kbd Math
  Mermaid`);

/** Follows the elements of a Markdown page, with its embeds and components among them. */
export class PageReader extends HtmlReader {
  constructor(
    readonly document: string,
    private readonly page: MaskedPage,
    private readonly format: 'markdown' | 'mdx',
  ) {
    super();
  }

  /** A reader for a separate text of the same page, such as an image's alt text. */
  fork(): PageReader {
    return new PageReader(this.document, this.page, this.format);
  }

  override add(token: Token, context: EscapeContext): void {
    // Results in Markdown keep their braces bare, but some sites need this one's escape.
    if (this.format === 'markdown' && context === 'markdown' && token.value === '{') {
      return super.add({ kind: 'object', start: token.start, end: token.end }, context);
    }
    for (const part of this.cutAtEmbeds(token)) {
      if ('embed' in part) this.addEmbed(part.embed, context);
      else super.add(part, context);
    }
  }

  protected override isProseElement(name: string): boolean {
    return super.isProseElement(name) && !CODE_COMPONENTS.has(name);
  }

  protected override attributePassages(fragment: Fragment, tag: StartTag): Passage[] {
    if (CODE_COMPONENTS.has(tag.name)) return [];
    const isComponent = COMPONENT.test(fragment.text.slice(tag.start, tag.end));
    return tag.attributes
      .filter(
        (one) => holdsProse(fragment.text, tag, one) || (isComponent && PROSE_PROPS.has(one.name)),
      )
      .map((attribute) => attributePassage(fragment, attribute))
      .flatMap((passage) => this.withoutEmbeds(passage))
      .filter(({ tokens }) => tokens.length > 0);
  }

  /** In an attribute, a value is a word and any other embed ends the passage. */
  private withoutEmbeds({ context, tokens }: Passage): Passage[] {
    const passages: Passage[] = [{ context, tokens: [] }];
    for (const part of tokens.flatMap((token) => this.cutAtEmbeds(token))) {
      const current = passages.at(-1)?.tokens;
      if (!('embed' in part)) current?.push(part);
      else if (part.embed.kind === 'value') current?.push({ ...part.embed, kind: 'object' });
      else passages.push({ context, tokens: [] });
    }
    return passages;
  }

  private addEmbed(embed: Embed, context: EscapeContext): void {
    const { start, end } = embed;
    switch (embed.kind) {
      case 'start':
        return this.start({ text: this.document, at: (position) => position }, embed.tag, context);
      case 'end':
        return this.end(embed.name, { start, end }, context);
      case 'statement':
        return this.endPassage();
      default:
        super.add({ kind: embed.kind === 'value' ? 'object' : 'invisible', start, end }, context);
    }
  }

  private cutAtEmbeds(token: Token): (Token | { embed: Embed })[] {
    const { text, embeds } = this.page;
    if (embeds.size === 0 || token.kind !== 'text' || token.value !== undefined) return [token];
    const parts: (Token | { embed: Embed })[] = [];
    let start = token.start;
    for (let at = start; at < token.end; at++) {
      const embed = text.charCodeAt(at) >= 0xfffc ? embeds.get(at) : undefined;
      if (!embed) continue;
      if (at > start) parts.push({ kind: 'text', start, end: at });
      parts.push({ embed });
      start = embed.end;
      at = start - 1;
    }
    if (start < token.end) parts.push({ kind: 'text', start, end: token.end });
    return parts;
  }
}
