import { isNear } from '../geometry.js';
import { type Fragment, orderOf, WORD_GAP } from './fragments.js';
import type { Rows } from './rows.js';

const WIDEST_STRETCH = 8;
/** How far above and below a line another one can show the edges of its column. */
const REACH = 12;

/**
 * The words that follow a stretched space. In a narrow, justified column such a space is as wide as
 * the gap between two cells. But the line's gaps are all equal, and it is as long as a line near it.
 */
export function wordsAfterStretch(rows: Rows<Fragment>): Set<Fragment> {
  const runs = evenRunsOf(rows.all).filter((run) => {
    const [{ left, size }, last] = [run[0], run.at(-1)] as [Fragment, Fragment];
    return rows
      .around(last, REACH * size)
      .some(
        (line) =>
          line !== last &&
          isNear(line.right, last.right, 0.1 * size) &&
          isNear(line.left, left, 3 * size) &&
          spacesOf(line).length > 0,
      );
  });
  return new Set(runs.flatMap((run) => run.slice(1)));
}

/** Words at equal distances on a line, with a typed space between each two. */
function evenRunsOf(fragments: Fragment[]): Fragment[][] {
  const inOrder = fragments.toSorted((a, b) => orderOf(a) - orderOf(b));
  const runs: Fragment[][] = [];
  let lastGap = NaN;
  for (const [at, word] of inOrder.entries()) {
    const before = inOrder[at - 1];
    if (!before || !isNear(before.baseline, word.baseline, 0.1 * word.size)) continue;
    const gap = (word.left - before.right) / word.size;
    if (!word.glyphs[0]?.spaceBefore || gap < 0 || gap > WIDEST_STRETCH) continue;
    const isEven = (other: number): boolean => isNear(other, gap, 0.15);
    if (![before, word].flatMap(spacesOf).every(isEven)) continue;
    const run = runs.at(-1);
    if (run?.at(-1) === before && isEven(lastGap)) run.push(word);
    else runs.push([before, word]);
    lastGap = gap;
  }
  return runs;
}

/** The widths of the spaces inside a fragment. */
function spacesOf({ glyphs, size }: Fragment): number[] {
  return glyphs
    .map(({ left }, at) => (left - (glyphs[at - 1]?.right ?? left)) / size)
    .filter((gap) => gap > WORD_GAP);
}
