import type { MessageSyntax } from '../layout.js';
import type { FlatPassage, Passage, Token } from '../passage.js';
import { findShielded } from '../shield.js';
import { withoutNumber } from './directives.js';
import { FlatCursor } from './flat-cursor.js';
import { joinNotes } from './notes.js';
import { formNote } from './plurals.js';
import { blankOut, findSelectors, type Selector } from './selectors.js';
import { findTags } from './tags.js';
import { formsOfSelector } from './target-forms.js';

/** Tabs part columns. `|` parts the plural forms of Vue and Laravel, which may start with a range: `[2,*]`. */
const RANGE = String.raw`(?:\{\d{1,9}\}|[[\]][-\w*]{1,9}, ?[-+\w*]{1,9}[[\]])`;
const SIGNS = new RegExp(String.raw`#|''|\t+|%\d+\$|\|(?: ?${RANGE})?|^${RANGE}(?=.*\|)`, 'g');
const LINE = /[^\n\r]+/g;

/** What apostrophes mean in a message, if it may be ICU. */
export function apostrophesOf(text: string): MessageSyntax['apostrophes'] {
  if (!/(?<![{%$#])\{(?!\{)|<\/[A-Za-z]/.test(text)) return undefined;
  return text.includes("''") ? 'doubled' : 'quoting';
}

/**
 * Makes markup of the plurals, selects and tags in a passage's text. A selector becomes one object,
 * with its branches as the prose inside. Undefined if there is nothing of the kind.
 */
export function withMessageSyntax(passage: Passage, flat: FlatPassage): Passage | undefined {
  const { text } = flat;
  const selectors = findSelectors(text);
  const message =
    passage.message ?? (selectors.length > 0 ? { apostrophes: apostrophesOf(text) } : undefined);
  // Other formats have tags of their own, and what looks like one in their text is text.
  if (!message && !(passage.context === 'text' && text.includes('<'))) return undefined;

  const cursor = new FlatCursor(flat);
  const marked = { ...passage, message, tokens: [] as Token[] };
  const outside = blankOut(text, selectors);
  const found = [...selectors, ...inlineSyntax(outside, message)].sort((a, b) => a.start - b.start);
  let done = 0;
  const addTextUpTo = (end: number): void => {
    for (const token of cursor.tokensOf({ start: done, end })) marked.tokens.push(token);
  };
  for (const item of found) {
    if (item.start < done) continue;
    addTextUpTo(item.start);
    done = item.end;
    const token: Token =
      'branches' in item
        ? { ...item, kind: 'object', inner: branchesOf(item, marked, text, cursor) }
        : item;
    // In place, since the closing half of a pair points to its opener.
    marked.tokens.push(Object.assign(token, cursor.spanOf(item)));
  }
  addTextUpTo(text.length);
  return marked;
}

function inlineSyntax(text: string, message: MessageSyntax | undefined): Token[] {
  const found = [
    ...findTags(text, message !== undefined),
    ...(message ? signsOf(text, message) : []),
  ];
  if (found.length === 0) return found;
  // Such as the # of a URL, or the | of `{{ name | upper }}`.
  const isInside = new Uint8Array(text.length);
  for (const { start, end } of findShielded(text, message ? 'message' : 'all')) {
    isInside.fill(1, start + 1, end);
  }
  return found.filter(({ start }) => !isInside[start]);
}

function* signsOf(text: string, message: MessageSyntax): Generator<Token> {
  for (const { 0: sign, index: start } of text.matchAll(SIGNS)) {
    const span = { start, end: start + sign.length };
    if (sign === '#') {
      if (message.inPlural) yield { kind: 'object', ...span };
    } else if (sign === "''") {
      if (message.apostrophes === 'doubled') yield { kind: 'text', ...span, value: "'" };
    } else if (sign.startsWith('%')) {
      if (message.numbered) yield { kind: 'text', ...span, value: withoutNumber(sign) };
    } else {
      // No segment crosses half of a pair.
      yield { kind: 'close', ...span };
    }
  }
}

function branchesOf(
  selector: Selector,
  around: Passage,
  text: string,
  cursor: FlatCursor,
): Passage[] {
  const forms = formsOfSelector(selector, around.pluralLanguage);
  const message = { ...around.message };
  if (selector.type !== 'select') message.inPlural = true;
  return selector.branches.flatMap(({ key, start, end }) => {
    const note = joinNotes(formNote(forms?.get(key)), around.note);
    return Array.from(text.slice(start, end).matchAll(LINE), ({ 0: line, index }) => {
      const tokens = cursor.tokensOf({ start: start + index, end: start + index + line.length });
      return { ...around, message, note, tokens };
    });
  });
}
