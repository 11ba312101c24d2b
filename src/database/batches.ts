/** Escaped and at four bytes a character, this is still well inside the smallest packet allowed. */
const ONE_STATEMENT = { rows: 500, characters: 500_000 };

/** Cuts rows into groups, which by default each fit one statement. */
export function batchesOf<T>(
  rows: T[],
  charactersOf: (row: T) => number,
  limit: typeof ONE_STATEMENT = ONE_STATEMENT,
): T[][] {
  const batches: T[][] = [];
  let batch: T[] = [];
  let characters = Infinity;
  for (const row of rows) {
    if (characters >= limit.characters || batch.length === limit.rows) {
      batches.push((batch = []));
      characters = 0;
    }
    batch.push(row);
    characters += charactersOf(row);
  }
  return batches;
}
