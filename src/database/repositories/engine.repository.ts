import { PublishedEngine } from '../entities/published-engine.entity.js';
import { Repository } from '../sql.js';

export class EngineRepository extends Repository {
  async upsert(engines: PublishedEngine[]): Promise<void> {
    await this.sql.manager.upsert(PublishedEngine, engines, ['name']);
  }

  list(): Promise<PublishedEngine[]> {
    return this.sql.manager.find(PublishedEngine, { order: { position: 'ASC', name: 'ASC' } });
  }

  async delete(name: string): Promise<void> {
    await this.sql.manager.delete(PublishedEngine, { name });
  }

  /** Matches no row, but is refused by a server that has turned read-only. */
  async assertWritable(): Promise<void> {
    await this.sql.execute('UPDATE engines SET name = name WHERE FALSE');
  }
}
