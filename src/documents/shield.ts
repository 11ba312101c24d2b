import { MARK_PATTERN } from './marks.js';
import type { Span } from './passage.js';

// Every repeat is bounded or cannot fail, so that no pattern is quadratic. None crosses the
// stand-ins of markup, U+FFF9 to U+FFFC.
const PRINTF = String.raw`(?:\d{1,2}\$|\(\w{1,64}\))?[-+0#]?\d{0,2}(?:\.\d{1,2})?l{0,2}[sdifuxXegc@]`;
const PLACEHOLDERS = [
  String.raw`\{\{\{?[^{}\ufff9-\ufffc]{1,200}\}\}\}?`,
  String.raw`\{%[^{}\ufff9-\ufffc]{1,200}%\}`,
  String.raw`[$%#]\{[^{}\ufff9-\ufffc]{1,200}\}`,
  String.raw`\{(?:[\p{L}\p{N}_$.\[\]-]{1,64}(?:[:,!][^{}\ufff9-\ufffc]{1,64})?)?\}`,
  // Not the "%d" of "20%discount".
  String.raw`(?<!\d)%${PRINTF}|%${PRINTF}(?!\p{L})`,
];
const URL_START = /^(?:[a-z]{2,10}:\/\/|www\.|mailto:)/i;
const ADDRESSES = [
  String.raw`(?<![A-Za-z])(?:[A-Za-z]{2,10}://|www\.|mailto:)[^\s<>"“”«»\u3000-\u303f\uff00-\uff65\ufff9-\ufffc]+`,
  String.raw`(?<![\w.+\-À-ɏ])[\w.+\-À-ɏ][\w.+'\-À-ɏ]{0,63}@(?:[\w\-À-ɏ]{1,63}\.){1,8}[A-Za-z]{2,24}`,
];

const PATTERNS = {
  lookalikes: MARK_PATTERN,
  addresses: new RegExp([MARK_PATTERN.source, ...ADDRESSES].join('|'), 'gu'),
  all: new RegExp([MARK_PATTERN.source, ...PLACEHOLDERS, ...ADDRESSES].join('|'), 'gu'),
};

/** Text that looks like a mark is shielded wherever there can be real marks. */
export type ShieldLevel = keyof typeof PATTERNS | 'none';

export function findShielded(text: string, level: ShieldLevel): Span[] {
  if (level === 'none') return [];
  // Not matchAll, which copies the pattern on every call.
  const pattern = PATTERNS[level];
  const spans: Span[] = [];
  for (let match; (match = pattern.exec(text));) {
    const { 0: found, index: start } = match;
    spans.push({ start, end: start + (URL_START.test(found) ? urlLength(found) : found.length) });
  }
  return spans;
}

const BRACKETS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** Leaves out the sentence's own punctuation, and brackets that the URL did not open. */
function urlLength(url: string): number {
  const unopened = new Map<string, number>();
  let length = url.length;
  for (; ; length--) {
    const last = url.charAt(length - 1);
    const opener = BRACKETS[last];
    if (opener) {
      const count = unopened.get(last) ?? url.split(last).length - url.split(opener).length;
      if (count <= 0) return length;
      unopened.set(last, count - 1);
    } else if (!/[.,;:!?'’…]/.test(last)) return length;
  }
}
