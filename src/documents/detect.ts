// The smallest of its models: the larger ones cost much memory and gain little.
import { eld } from 'eld/extrasmall';
import { DocumentError } from './document.js';
import { type Format, formatNamed } from './formats/index.js';
import { passagesOf } from './read.js';
import { flatten, passagesIn } from './passage.js';
import { baseLanguage } from './scripts.js';
import { findShielded } from './shield.js';

export interface Detection {
  language: string;
  /** From 0 to 100. */
  confidence: number;
}

/** The library reads about this much. */
const SAMPLE_LENGTH = 400;
/** A page can start with a lot of styles and scripts, so the search for prose widens. */
const WINDOWS = [4_000, 32_000];
const LONG_WINDOWS = [...WINDOWS, 256_000];
const MAX_ITEMS = 200;
/** Fewer bytes of words than this never rule a candidate out. */
const CLEAR_BYTES = 24;

const KNOWN = Object.values(eld.info().Languages);
/** The library's names for languages that it does not tell apart. */
const ALIASES: Record<string, string> = { nb: 'no', nn: 'no', id: 'ms', fil: 'tl', bs: 'hr' };
const SIMPLIFIED = /[这个们来说为国时会对发学过后开关没还见长门问间东车书语请谢气电]/g;
const TRADITIONAL = /[這個們來說為國時會對發學過後開關沒還見長門問間東車書語請謝氣電]/g;

/** Undefined when the text is clearly in none of the candidates. */
export function detectLanguage(
  text: string | string[],
  format: Format,
  candidates: string[] | null,
): Detection | undefined {
  const sample = sampleOf(typeof text === 'string' ? [text] : text, format);
  const result = eld.detect(sample);
  const scores = result.getScores();
  const scoreOf = (tag: string): number => scores[libraryName(tag)] ?? 0;
  const ranked = (candidates ?? KNOWN).toSorted((a, b) => scoreOf(b) - scoreOf(a));
  const [best] = ranked;
  if (best === undefined) return undefined;

  const isAscii = /^[ -~]*$/.test(sample);
  const isUnknown = result.language === '' && !isAscii;
  const isOutscored = isUnknown || scoreOf(best) < 0.9 * scoreOf(result.language);
  const isClear = (isUnknown || result.isReliable()) && Buffer.byteLength(sample) >= CLEAR_BYTES;
  // The library cannot rule out a language that it does not know.
  const isBeyondLibrary = ranked.length === 1 && !KNOWN.includes(libraryName(best));
  if ((isClear && isOutscored && !isBeyondLibrary) || (isUnknown && !candidates)) return undefined;

  // A word or two that looks like nothing in particular is most often English, if it is ASCII.
  const isGuess = !result.isReliable() && scoreOf(best) < 0.75;
  const chosen = ranked.find((tag) => isGuess && (libraryName(tag) === 'en') === isAscii) ?? best;
  const variants = ranked.filter((tag) => libraryName(tag) === libraryName(chosen));
  const language = libraryName(chosen) === 'zh' ? chineseOf(sample, variants, candidates) : chosen;
  const certainty = result.isReliable() && !isOutscored ? 100 : 50;
  return { language, confidence: Math.round(scoreOf(chosen) * certainty) };
}

function libraryName(tag: string): string {
  const base = baseLanguage(tag);
  return ALIASES[base] ?? base;
}

function chineseOf(sample: string, variants: string[], candidates: string[] | null): string {
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const script = count(TRADITIONAL) > count(SIMPLIFIED) ? 'Hant' : 'Hans';
  if (candidates === null) return script === 'Hant' ? 'zh-Hant' : 'zh';
  return (
    variants.find((tag) => new Intl.Locale(tag).maximize().script === script) ?? variants[0] ?? 'zh'
  );
}

function sampleOf(items: string[], format: Format): string {
  const documents = items.filter((item) => item.trim() !== '').slice(0, MAX_ITEMS);
  let sample = '';
  const { hasLongPreamble, isReadWhole } = formatNamed(format);
  for (const window of isReadWhole ? [Infinity] : hasLongPreamble ? LONG_WINDOWS : WINDOWS) {
    sample = '';
    let left = window;
    for (const document of documents) {
      if (left > 0) sample += wordsOf(document.slice(0, left), format);
      left -= document.length;
    }
    if (left >= 0 || sample.length >= SAMPLE_LENGTH) break;
  }
  return sample.trim();
}

function wordsOf(document: string, format: Format): string {
  let words = '';
  try {
    for (const [within, passage] of passagesIn(document, passagesOf(document, format, 'split'))) {
      let text = flatten(within, passage).text.slice(0, 4 * SAMPLE_LENGTH);
      for (const { start, end } of findShielded(text, 'all').reverse()) {
        text = `${text.slice(0, start)} ${text.slice(end)}`;
      }
      for (const [word] of text.matchAll(/[\p{L}\p{M}'’]+/gu)) words += `${word} `;
      if (words.length >= SAMPLE_LENGTH) break;
    }
  } catch (error) {
    // Splitting reports what is wrong with a document, from the whole of it.
    if (!(error instanceof DocumentError)) throw error;
  }
  return words;
}
