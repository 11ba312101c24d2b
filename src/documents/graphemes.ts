// Intl.Segmenter is quadratic in the length of its input, so it only ever sees a window.
const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' });
const words = new Intl.Segmenter('en', { granularity: 'word' });

/** Dictionaries need to see past a position to tell whether a word ends there. */
const LOOK_AHEAD = 32;

/** The start of the word that holds `at`, no earlier than the boundary `from`. */
export function wordStart(text: string, from: number, at: number): number {
  const window = text.slice(from, at + LOOK_AHEAD);
  return from + (words.segment(window).containing(at - from)?.index ?? 0);
}

/** The start of the grapheme that holds `at`, no earlier than the boundary `from`. */
export function graphemeStart(text: string, from: number, at: number): number {
  if (text.charCodeAt(at) < 0x300 && text.charCodeAt(at - 1) < 0x300) return at;
  const window = text.slice(from, at + 2);
  return from + (graphemes.segment(window).containing(at - from)?.index ?? at - from);
}

export function graphemeEnd(text: string, start: number): number {
  for (let size = 64; ; size *= 2) {
    const length = graphemes.segment(text.slice(start, start + size)).containing(0)?.segment.length;
    if ((length ?? 0) < size - 2) return start + (length ?? 0);
  }
}

/** White space that is a grapheme of its own: an accent can sit on a space. */
export function isBlank(text: string, at: number): boolean {
  if (!/[\s\u0085]/.test(text.charAt(at))) return false;
  const before = Math.max(0, at - 2);
  return graphemeStart(text, at, at + 1) === at + 1 && graphemeStart(text, before, at) === at;
}
