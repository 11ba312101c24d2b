import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { ListedEngine } from '../../database/repositories/engine.repository.js';
import { DomainError } from '../../platform/errors.js';
import { badCursor, type Page, pageOf, type PageQuery } from '../../platform/http/paging.js';
import type { EngineDescription } from '../engine.js';

export type ShownEngine = EngineDescription & Pick<ListedEngine, 'available'>;

/** The engines that workers have published. It is how an API node knows what to admit. */
@Injectable()
export class CatalogService {
  constructor(private readonly database: Database) {}

  async publish(engines: EngineDescription[]): Promise<void> {
    const rows = engines.map((engine, position) => ({
      ...engine,
      features: engine.features.join(),
      position,
    }));
    await this.database.run((db) => db.engines.upsert(rows));
  }

  list(): Promise<ListedEngine[]> {
    return this.database.run((db) => db.engines.list());
  }

  async page({ after, limit }: PageQuery): Promise<Page<ShownEngine>> {
    const engines = await this.list();
    const start = engines.findIndex(({ name }) => name === after) + 1;
    if (after !== undefined && start === 0) throw badCursor();
    return pageOf(engines.slice(start, start + limit).map(shown), (last) => last.name);
  }

  async withdraw(name: string): Promise<void> {
    if (!(await this.list()).some((engine) => engine.name === name)) {
      throw new DomainError('not_found', 'No engine of that name is published.');
    }
    await this.database.run((db) => db.engines.delete(name));
  }
}

/** The fleet's speed is not for customers. */
function shown(engine: ListedEngine): ShownEngine {
  const { name, type, pairs, needsLanguages, shield, features, available } = engine;
  return { name, type, pairs, needsLanguages, shield, features, available };
}
