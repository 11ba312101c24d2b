import type { Session } from './session.js';

/** Opening the session has migrated. This says where the schema stands. */
export async function showSchema(session: Session): Promise<void> {
  const rows = await session.database.query<{ name: string }[]>(
    'SELECT name FROM migrations ORDER BY id',
  );
  const migrations = rows.map(({ name }) => name);
  session.answer({ migrations }, [`The schema is current, at ${migrations.at(-1)}.`]);
}
