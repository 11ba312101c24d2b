const MARK = /(<x\d+\/?>|<\/x\d+>)/;

/** Prose at the even positions, and between them the marks `<x1/>`, `<x2>` and `</x2>`. */
export function splitAtMarks(text: string): string[] {
  return text.split(MARK);
}
