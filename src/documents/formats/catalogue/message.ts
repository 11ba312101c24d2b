import type { NewlineMode, ReadOptions } from '../../document.js';
import type { MessageSyntax, ValueStyle } from '../../layout.js';
import { dependsOnOrder, isPrintf, numberDirectives } from '../../messages/directives.js';
import { mentionsSelector } from '../../messages/selectors.js';
import { apostrophesOf } from '../../messages/syntax.js';
import { withTargetForms } from '../../messages/target-forms.js';
import type { Rewrite, Span } from '../../passage.js';
import { textPassages } from '../text.js';

/** One string of a catalogue. The span is where it is written, with its quotes. */
export interface Message extends Span {
  /** Decoded. */
  text: string;
  style: ValueStyle;
  note?: string;
  /** What the file says about its directives. Without that, they are recognised by their look. */
  percent?: MessageSyntax['percent'];
  hasFixedOrder?: boolean;
}

export interface CatalogueOptions extends ReadOptions {
  newlines: NewlineMode;
  /** The escape context of its passages. */
  context: string;
  flutter?: boolean;
}

/** A string that keeps its bytes unless a result changes it. */
export function messageRewrite(message: Message, options: CatalogueOptions): Rewrite {
  const { start, end, note } = message;
  const { context, flutter, targetLang: language } = options;
  const syntax = syntaxOf(message);
  let text = syntax.numbered ? numberDirectives(message.text) : message.text;
  if (language) text = withTargetForms(text, { language, flutter });
  const passages = Array.from(textPassages(text, options.newlines, true), ({ tokens }) => ({
    context,
    tokens,
    note,
    message: syntax,
    pluralLanguage: language ?? undefined,
  }));
  const style = { ...message.style, numbered: syntax.numbered };
  return { start, end, text, passages, style, when: 'changed' };
}

function syntaxOf({ text, percent, hasFixedOrder }: Message): MessageSyntax {
  percent ??= isPrintf(text) ? 'printf' : undefined;
  const syntax: MessageSyntax = { apostrophes: apostrophesOf(text), percent };
  if (percent === 'printf' && dependsOnOrder(text) && !mentionsSelector(text)) {
    // A width of `*` takes an argument too, which would need a number of its own.
    syntax.numbered = hasFixedOrder || /%[^%a-z]{0,9}\*/i.test(text) ? 'fixed' : 'movable';
  }
  return syntax;
}
