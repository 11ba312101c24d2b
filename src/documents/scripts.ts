/** Han and kana, with their punctuation: no spaces between words or between sentences. */
export const IDEOGRAPHIC =
  /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\u3001-\u303f\uff01-\uff65]/u;
/** No spaces between words. */
export const UNSPACED = new RegExp(
  `${IDEOGRAPHIC.source}|[\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Tibetan}]`,
  'u',
);
/** Sentence ends that need no space after them: CJK, Burmese, Ethiopic, Khmer, Tibetan, Indic, Urdu. */
export const TIGHT_STOP = /[。！？｡။።፧។៕།।॥۔]/;

export function baseLanguage(tag: string): string {
  return tag.replace(/[-_].*/, '').toLowerCase();
}

export function isIdeographic(tag: string): boolean {
  return ['zh', 'ja', 'yue'].includes(baseLanguage(tag));
}

export function isRightToLeft(tag: string): boolean {
  try {
    const { script } = new Intl.Locale(tag.replaceAll('_', '-')).maximize();
    return ['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa'].includes(script ?? '');
  } catch {
    // An engine may have codes of its own, which are no language tags.
    return false;
  }
}

export function isUnspaced(tag: string): boolean {
  return isIdeographic(tag) || ['th', 'lo', 'km', 'my', 'bo', 'dz'].includes(baseLanguage(tag));
}
