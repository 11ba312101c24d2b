import type { EscapeContext } from '../../layout.js';
import type { Passage, Span, Token } from '../../passage.js';
import { PassageCollector } from './collector.js';
import * as elements from './elements.js';
import { scanTags, type StartTag } from './tags.js';
import { checkNesting } from '../nesting.js';
import { decodedTokens, type Fragment } from '../references.js';

export function htmlPassages(document: string): Passage[] {
  const reader = new HtmlReader();
  reader.read({ text: document, at: (position) => position }, 'html');
  return reader.finish();
}

interface Element {
  name: string;
  token: Token;
  /** Whether its text is prose, and whether its attributes are. */
  prose: boolean;
  translate: boolean;
  /** Where its content goes: its parent's collector, unless prose stops or starts again here. */
  collector: PassageCollector;
  foreign: boolean;
}

/** Follows the elements of a document. Markdown feeds it too, since HTML can enclose Markdown. */
export class HtmlReader {
  private readonly open: Element[] = [];
  private readonly root: Element = {
    name: '',
    token: { kind: 'invisible', start: 0, end: 0 },
    prose: true,
    translate: true,
    collector: new PassageCollector(),
    foreign: false,
  };

  get depth(): number {
    return this.open.length;
  }

  private get parent(): Element {
    return this.open.at(-1) ?? this.root;
  }

  read(fragment: Fragment, context: EscapeContext): void {
    scanTags(fragment.text, {
      text: (span) => {
        if (!this.parent.prose) return;
        for (const token of decodedTokens(fragment, span, context)) this.add(token, context);
      },
      startTag: (tag) => this.start(fragment, tag, context),
      endTag: (name, { start, end }) =>
        this.end(name, { start: fragment.at(start), end: fragment.at(end) }, context),
      inForeignContent: () => this.parent.foreign,
    });
  }

  add(token: Token, context: EscapeContext): void {
    if (this.parent.prose) this.parent.collector.add(token, context);
  }

  endPassage(): void {
    this.parent.collector.end();
  }

  /** Closes elements that have no end tag. Their start tags pair with nothing. */
  closeTo(depth: number): void {
    for (let element = this.parent; this.open.length > depth; element = this.parent) {
      this.open.pop();
      element.token.kind = 'invisible';
      if (element.collector !== this.parent.collector) {
        this.parent.collector.end(element.collector.passages);
      } else if (elements.BLOCKS.has(element.name)) this.endPassage();
    }
  }

  /** Removes and returns the passages that later input cannot change, which saves memory. */
  takeFinished(): Passage[] {
    return this.depth === 0 ? this.root.collector.takeEnded() : [];
  }

  finish(): Passage[] {
    this.closeTo(0);
    return this.root.collector.passages;
  }

  private start(fragment: Fragment, tag: StartTag, context: EscapeContext): void {
    const { name } = tag;
    this.closeImplied(name);
    const parent = this.parent;
    const setting = translateSetting(fragment.text, tag);
    const translate = setting ?? parent.translate;
    const isRaw = elements.RAW_TEXT.has(name);
    const prose = !isRaw && (setting ?? (parent.prose && !elements.NOT_PROSE.has(name)));
    const isEmpty = elements.VOID.has(name) || (tag.selfClosing && (parent.foreign || !isRaw));
    const token: Token = {
      kind: isEmpty ? 'invisible' : 'open',
      start: fragment.at(tag.start),
      end: fragment.at(tag.end),
      link: name === 'a',
    };
    const inner = translate && !parent.foreign ? attributePassages(fragment, tag) : [];
    const collector = isEmpty || prose === parent.prose ? parent.collector : new PassageCollector();
    if (prose && parent.prose && !elements.BLOCKS.has(name)) {
      collector.add(inner.length > 0 ? Object.assign(token, { inner }) : token, context);
    } else collector.end(inner);
    if (isEmpty) return;
    const foreign = parent.foreign || elements.FOREIGN.has(name);
    checkNesting(this.open.push({ name, token, prose, translate, collector, foreign }));
  }

  private closeImplied(name: string): void {
    const rule = elements.IMPLIED_ENDS.get(name);
    if (!rule) return;
    for (let depth = this.open.length - 1; depth >= 0; depth--) {
      const ancestor = this.open[depth]?.name ?? '';
      if (rule.closes.has(ancestor)) this.closeTo(depth);
      else if (rule.within.has(ancestor)) return;
    }
  }

  private end(name: string, span: Span, context: EscapeContext): void {
    const depth = this.open.findLastIndex((element) => element.name === name);
    const element = this.open[depth];
    if (!element) return this.endPassage();
    this.closeTo(depth + 1);
    this.open.pop();
    const { collector, prose } = this.parent;
    const inner = element.collector === collector ? undefined : element.collector.passages;
    if (!prose || elements.BLOCKS.has(name)) collector.end(inner);
    else if (inner) {
      collector.add({ kind: 'object', start: element.token.start, end: span.end, inner }, context);
    } else collector.add({ kind: 'close', ...span, opener: element.token }, context);
  }
}

function translateSetting(html: string, { attributes }: StartTag): boolean | undefined {
  for (const { name, start, end } of attributes) {
    const value = html.slice(start, end);
    if (name === 'translate' && /^(?:yes|no)$/i.test(value)) return /^y/i.test(value);
    if (name === 'class' && /(?:^|\s)notranslate(?:\s|$)/.test(value)) return false;
  }
  return undefined;
}

function attributePassages(fragment: Fragment, { attributes }: StartTag): Passage[] {
  return attributes
    .filter(({ name }) => elements.PROSE_ATTRIBUTES.has(name))
    .map((attribute) => {
      const context = attribute.quoted ? 'attribute' : 'bare-attribute';
      return { context, tokens: [...decodedTokens(fragment, attribute, context)] };
    });
}
