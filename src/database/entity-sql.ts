// For the statements that every request makes, where TypeORM's builders would cost more than the
// server's work. The columns still come from the entity.
import type { DataSource, EntityMetadata, EntityTarget, ObjectLiteral } from 'typeorm';

type Column = EntityMetadata['columns'][number];

export class EntitySql<T extends ObjectLiteral> {
  private readonly columns: Column[];

  constructor(
    private readonly dataSource: DataSource,
    entity: EntityTarget<T>,
  ) {
    this.columns = dataSource.getMetadata(entity).columns;
  }

  get columnNames(): string {
    return this.columns.map(({ databaseName }) => databaseName).join();
  }

  valuesOf(row: T): unknown[] {
    return this.columns.map((column): unknown => row[column.propertyName] ?? column.default);
  }

  /** The columns that are selected by default, and those in `also`. */
  selectList(also: (keyof T)[]): string {
    return this.columns
      .filter(({ isSelect, propertyName }) => isSelect || also.includes(propertyName))
      .map(({ databaseName, propertyName }) => `${databaseName} AS ${propertyName}`)
      .join();
  }

  /** Gives the values of a selected row the types of the entity. */
  hydrate(row: ObjectLiteral): T {
    for (const column of this.columns) {
      const name = column.propertyName;
      if (name in row)
        row[name] = this.dataSource.driver.prepareHydratedValue(row[name], column) as unknown;
    }
    return row as T;
  }
}
