import { isLiveWorker } from '../conditions.js';
import { Feature, FEATURES, PublishedEngine } from '../entities/published-engine.entity.js';
import { NOW, Repository } from '../sql.js';

/** A published engine, with what its workers have lately reported. */
export interface ListedEngine extends Omit<PublishedEngine, 'position' | 'features'> {
  features: Feature[];
  available: boolean;
  /** Of all its live workers together. Null if it has none. */
  slots: number | null;
  /** Of all its live workers together. Null while none has finished a call. */
  segmentsPerSecond: number | null;
  callMs: number | null;
}

/** Longer than a restart takes, so that a deployment sends no request to another engine. */
const AVAILABLE_FOR = 'INTERVAL 15 SECOND';

export class EngineRepository extends Repository {
  async upsert(engines: PublishedEngine[]): Promise<void> {
    await this.sql.manager.upsert(PublishedEngine, engines, ['name']);
  }

  async list(): Promise<ListedEngine[]> {
    const liveSlots = `IF(${isLiveWorker('w')}, slots, NULL)`;
    // A worker that has measured nothing yet counts with the others' rate for each slot.
    type Row = Omit<ListedEngine, 'pairs' | 'features'> & { pairs: string; features: string };
    const rows = await this.sql.query<Row[]>(
      `SELECT name, type, pairs, needs_languages AS needsLanguages, shield, features, fingerprint,
         engine IS NOT NULL AS available, slots, segmentsPerSecond, callMs
       FROM engines LEFT JOIN (
         SELECT engine, AVG(call_ms) AS callMs, SUM(${liveSlots}) + 0e0 AS slots,
           SUM(${liveSlots}) * AVG(segments_per_second / ${liveSlots}) AS segmentsPerSecond
         FROM workers w WHERE seen_at > ${NOW} - ${AVAILABLE_FOR} GROUP BY engine
       ) fleet ON engine = name ORDER BY position, name`,
    );
    return rows.map((row) => ({
      ...row,
      pairs: JSON.parse(row.pairs) as ListedEngine['pairs'],
      needsLanguages: Boolean(row.needsLanguages),
      shield: Boolean(row.shield),
      features: FEATURES.filter((feature) => row.features.split(',').includes(feature)),
      available: Number(row.available) === 1,
    }));
  }

  async delete(name: string): Promise<void> {
    await this.sql.manager.delete(PublishedEngine, { name });
  }
}
