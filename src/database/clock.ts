import type { EntityManager } from 'typeorm';

/** The database's clock: the only one that a stored time may come from. */
export const NOW = 'UTC_TIMESTAMP(3)';

/** SQL for a time that lies `milliseconds`, itself SQL, ahead. */
export function fromNow(milliseconds: string): string {
  return `${NOW} + INTERVAL (${milliseconds}) * 1000 MICROSECOND`;
}

export async function readClock(db: EntityManager): Promise<Date> {
  const [{ now }] = await db.query<[{ now: Date }]>(`SELECT ${NOW} AS now`);
  return now;
}
