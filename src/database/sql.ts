import type { EntityManager, ObjectLiteral, SelectQueryBuilder } from 'typeorm';

/** The database's clock: the only one that a stored time may come from. */
export const NOW = 'UTC_TIMESTAMP(3)';

/** SQL for a time that lies `milliseconds`, itself SQL, ahead. */
export function fromNow(milliseconds: string): string {
  return `${NOW} + INTERVAL (${milliseconds}) * 1000 MICROSECOND`;
}

export function msSince(time: string): string {
  return `TIMESTAMPDIFF(MICROSECOND, ${time}, ${NOW}) DIV 1000`;
}

/** Runs statements with named parameters, such as `:id`. An array becomes a comma list. */
export class SqlClient {
  constructor(readonly manager: EntityManager) {}

  query<T>(sql: string, parameters: object = {}): Promise<T> {
    const { driver } = this.manager.dataSource;
    return this.manager.query<T>(...driver.escapeQueryWithParameters(sql, parameters));
  }

  /** Returns how many rows a write matched, changed or not. */
  async execute(sql: string, parameters?: object): Promise<number> {
    return (await this.query<{ affectedRows: number }>(sql, parameters)).affectedRows;
  }

  /** TypeORM can only emit `USE INDEX`, which the optimiser ignores on a small table. */
  forceIndex<T>(index: string, select: SelectQueryBuilder<ObjectLiteral>): Promise<T[]> {
    const [sql, parameters] = select.useIndex(index).getQueryAndParameters();
    return this.manager.query<T[]>(sql.replace('USE INDEX', 'FORCE INDEX'), parameters);
  }
}

/** Names the parameters of a statement whose length depends on its input. */
export class Binds {
  readonly values: Record<string, unknown> = {};
  private count = 0;

  /** Returns the SQL that stands for `value`. */
  bind(value: unknown): string {
    const name = `v${this.count++}`;
    this.values[name] = value;
    return `:${name}`;
  }

  /**
   * A table with the column `id`, to drive a join. Given `IN (…)`, the optimiser may scan even a
   * forced index from end to end, if it covers the statement, and wait for other requests' rows.
   */
  idTable(ids: string[]): string {
    const rowOf = (id: string): string =>
      `SELECT CONVERT(${this.bind(id)} USING ascii) COLLATE ascii_bin AS id`;
    return `(${ids.map(rowOf).join(' UNION ALL ')})`;
  }
}

/** Holds the statements on one table, each under a name. */
export abstract class Repository {
  constructor(protected readonly sql: SqlClient) {}
}
