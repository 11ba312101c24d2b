import { splitAtMarks, marksProblem } from '../../documents/marks.js';

const STAND_IN = /\{\s*(\d+)\s*\}/g;

/** Writes each mark as `{1}`, `{2}` and so on. Undefined if the text has such a thing itself. */
export function withStandIns(text: string): string | undefined {
  if (text.match(STAND_IN)) return undefined;
  return splitAtMarks(text)
    .map((part, at) => (at % 2 === 1 ? `{${(at + 1) / 2}}` : part))
    .join('');
}

/** Puts the marks of `source` back. Undefined unless each comes once, and the pairs nest. */
export function withoutStandIns(result: string, source: string): string | undefined {
  const marks = splitAtMarks(source).filter((_, at) => at % 2 === 1);
  const numbers = [...result.matchAll(STAND_IN)].map((match) => Number(match[1]));
  const eachOnce = marks.every((_, at) => numbers.includes(at + 1));
  if (!eachOnce || numbers.length !== marks.length) return undefined;
  const restored = result.replace(STAND_IN, (_, number: string) => marks[Number(number) - 1] ?? '');
  return marksProblem({ source, marks: '[]' }, restored) ? undefined : restored;
}
