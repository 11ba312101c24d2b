const DENSE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Ethiopic}]/gu;

/** Writes each ideograph or syllable three times, since it says about as much as three letters. */
export function widened(text: string): string {
  return text.replace(DENSE, '$&$&$&');
}

/** A length that can be compared between scripts. */
export function lengthOf(text: string): number {
  return widened(text).length;
}
