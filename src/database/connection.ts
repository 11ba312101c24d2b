import type { EntityManager, QueryRunner } from 'typeorm';
import { Pipeline, type Statement } from './pipeline.js';
import { NOW } from './sql.js';
import { setTransactionActive } from './typeorm-internals.js';

/**
 * One pooled connection, which `Database` lends. It runs statements with named parameters, such as
 * `:id`. An array becomes a comma list.
 */
export class Connection {
  readonly manager: EntityManager;
  private readonly pipeline: Pipeline;

  constructor(private readonly runner: QueryRunner) {
    this.manager = runner.manager;
    this.pipeline = new Pipeline(runner);
  }

  query<T>(sql: string, parameters?: object): Promise<T> {
    return this.pipeline.send(this.statementOf(sql, parameters));
  }

  /** Returns how many rows a write matched, changed or not. */
  async execute(sql: string, parameters?: object): Promise<number> {
    return (await this.query<{ affectedRows: number }>(sql, parameters)).affectedRows;
  }

  /** For a write whose result nobody needs. In a transaction, it goes with the next statement. */
  async defer(sql: string, parameters?: object): Promise<void> {
    this.pipeline.defer(this.statementOf(sql, parameters));
    if (!this.runner.isTransactionActive || this.pipeline.isFull) await this.pipeline.flush();
  }

  /**
   * As `Promise.all`, for steps that share a round trip. If one fails, the others end first. At most
   * one may go on to write: another's deadlock would end the transaction, and let that write commit.
   */
  async together<T extends unknown[]>(...steps: T): Promise<{ [At in keyof T]: Awaited<T[At]> }> {
    await Promise.allSettled(steps);
    return Promise.all(steps);
  }

  async now(): Promise<Date> {
    const [{ now }] = await this.query<[{ now: Date }]>(`SELECT ${NOW} AS now`);
    return now;
  }

  begin(): void {
    setTransactionActive(this.runner, true);
    this.pipeline.defer(['START TRANSACTION', []]);
  }

  async commit(): Promise<void> {
    await this.query('COMMIT');
    setTransactionActive(this.runner, false);
  }

  async rollBack(): Promise<void> {
    this.pipeline.take();
    await this.query('ROLLBACK');
    setTransactionActive(this.runner, false);
  }

  private statementOf(sql: string, parameters: object = {}): Statement {
    return this.manager.dataSource.driver.escapeQueryWithParameters(sql, parameters);
  }
}
