import type { Correction, Counts } from './align.js';

/** An entry as a file or a list gives it. */
export interface Unit extends Correction {
  /** Such as "Line 3". */
  where: string;
  /** As the file spells them, if it names them. */
  sourceLang?: string;
  targetLang?: string;
  counts?: Counts;
  /** Why the file itself rules it out. */
  unfit?: string;
  /** It comes from a review file, so it is a segment just as it is. */
  isSegment?: boolean;
}

/** Gives the line of each offset, in one pass. The offsets must grow. */
export function lineFinder(text: string): (offset: number) => string {
  const lineEnd = /\r\n?|\n/g;
  let [line, next] = [1, lineEnd.exec(text)];
  return (offset) => {
    for (; next && next.index < offset; next = lineEnd.exec(text)) line++;
    return `Line ${line}`;
  };
}
