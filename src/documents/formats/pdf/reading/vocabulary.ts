import type { Line } from './lines.js';

const MAX_WORDS = 100_000;
const WORD = /\p{L}+(?:[-‐]\p{L}+)*/gu;
const SOFT_HYPHEN = '\u00ad';

/** The words of the pages so far, which tell "well-known" from "trans-late" at the end of a line. */
export class Vocabulary {
  private readonly words = new Set<string>();

  learn(lines: Line[]): void {
    if (this.words.size > MAX_WORDS) return;
    let isDivided = false;
    for (const { text } of lines) {
      const words: string[] = text.toLowerCase().replaceAll(SOFT_HYPHEN, '').match(WORD) ?? [];
      if (isDivided) words.shift();
      isDivided = /[-‐\u00ad]$/.test(text);
      if (isDivided) words.pop();
      for (const word of words) this.words.add(word);
    }
  }

  /** Whether a line ends in a hyphen that is there only because the line ends. */
  isDivided(line: string, next: string): boolean {
    if (!/[-‐\u00ad]$/.test(line)) return false;
    // Browsers write the soft hyphen, and then the hyphen that shows.
    if (line.slice(-2).includes(SOFT_HYPHEN)) return true;
    const head = /[\p{L}-]*\p{L}(?=.$)/u.exec(line.slice(-60))?.[0];
    const tail = /^\p{L}[\p{L}-]*/u.exec(next)?.[0];
    if (!head || !tail) return false;
    const has = (word: string): boolean => this.words.has(word.toLowerCase());
    if (has(head + tail)) return true;
    if (has(`${head}-${tail}`) || /^(?:and|or|und|oder)$/.test(tail)) return false;
    if (/^\p{Lu}/u.test(tail)) return /\p{Lu}{2}$/u.test(head) && /^\p{Lu}{2}/u.test(tail);
    const isWord = (part: string): boolean => part.length > 2 && has(part);
    return !(head + tail).includes('-') && !(isWord(head) && isWord(tail));
  }
}
