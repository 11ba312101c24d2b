import type { EntityManager } from 'typeorm';

/** SQL: the last place of an engine's committed requests. Binds the engine. */
const LINE_END = `(SELECT MAX(last_place) FROM requests FORCE INDEX (line_end)
  WHERE engine = ? AND swept = 0)`;

/**
 * SQL: an engine's pending segments, for a read without locks. Binds the engine twice. Without the
 * end, each read would step over every row of a large request that is still being inserted.
 */
export const IN_LINE = `FROM segments FORCE INDEX (queue)
  WHERE engine = ? AND status = 'pending' AND lease_until IS NULL AND place <= ${LINE_END}`;

/** The first place in an engine's line. That of an empty line lies past the running requests. */
export async function headOfLine(db: EntityManager, engine: string): Promise<number> {
  const [{ place }] = await db.query<[{ place: string }]>(
    `SELECT COALESCE((SELECT place ${IN_LINE} ORDER BY place LIMIT 1), ${LINE_END} + 1, 0) AS place`,
    [engine, engine, engine],
  );
  return Number(place);
}
