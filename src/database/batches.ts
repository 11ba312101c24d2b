/** Escaped and at four bytes a character, this is still well inside the smallest packet allowed. */
const BATCH_CHARACTERS = 500_000;
const BATCH_ROWS = 500;

/** Cuts rows into groups that each fit one statement. */
export function batchesOf<T>(rows: T[], charactersOf: (row: T) => number): T[][] {
  const batches: T[][] = [];
  let batch: T[] = [];
  let characters = Infinity;
  for (const row of rows) {
    if (characters >= BATCH_CHARACTERS || batch.length === BATCH_ROWS) {
      batches.push((batch = []));
      characters = 0;
    }
    batch.push(row);
    characters += charactersOf(row);
  }
  return batches;
}
