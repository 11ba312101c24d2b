import { Repository } from '../../database/repository.js';
import { NOW } from '../../database/sql.js';
import { isLiveWorker } from '../../fleet/live-worker.js';
import { Feature, FEATURES, PublishedEngine } from './published-engine.entity.js';

interface Published extends Omit<PublishedEngine, 'position' | 'features'> {
  features: Feature[];
  /** Some price is set, but no list price for it. Only an account with its own may use it. */
  unpriced: boolean;
}

/** What an engine's workers have lately reported. */
interface Load {
  available: boolean;
  /** Every live worker had paused it at its last report. */
  paused: boolean;
  /** Set if they all paused it for this account alone. */
  pausedFor: string | null;
  /** Of all its live workers together. Null if it has none. */
  slots: number | null;
  /** Of all its live workers together. Null while none has finished a call. */
  segmentsPerSecond: number | null;
  callMs: number | null;
  /** Free slots that workers keep from an account that waits, for the others. */
  spareSlots: number;
  /** How long a newcomer would wait for a slot, while slow calls hold them all. */
  stuckMs: number | null;
}

export type ListedEngine = Published & Load;

/** By engine. One that is not available is missing. */
export type Loads = Map<string, Load>;

const NO_WORKERS: Load = {
  available: false,
  paused: false,
  pausedFor: null,
  slots: null,
  segmentsPerSecond: null,
  callMs: null,
  spareSlots: 0,
  stuckMs: null,
};

/** Longer than a restart takes, so that a deployment sends no request to another engine. */
const AVAILABLE_FOR = 'INTERVAL 15 SECOND';

export class EngineRepository extends Repository {
  async upsert(engines: PublishedEngine[]): Promise<void> {
    await this.db.manager.upsert(PublishedEngine, engines, ['name']);
  }

  async list(loads: Loads | Promise<Loads> = this.readLoads()): Promise<ListedEngine[]> {
    const [published, byName] = await this.db.together(this.listPublished(), loads);
    return published.map((engine) => ({ ...engine, ...(byName.get(engine.name) ?? NO_WORKERS) }));
  }

  async readLoads(): Promise<Loads> {
    const live = (value: string): string => `IF(${isLiveWorker('w')}, ${value}, NULL)`;
    // A worker that has measured nothing yet counts with the others' rate for each slot.
    const rows = await this.db.query<(Load & { engine: string })[]>(
      `SELECT engine, AVG(call_ms) AS callMs, SUM(${live('slots')}) + 0e0 AS slots,
         SUM(${live('slots')}) * AVG(segments_per_second / ${live('slots')}) AS segmentsPerSecond,
         MIN(${live('paused_until IS NOT NULL')}) AS paused,
         IF(COUNT(DISTINCT ${live("COALESCE(paused_for, '')")}) = 1, MAX(${live('paused_for')}), NULL) AS pausedFor,
         SUM(${live('spare_slots')}) AS spareSlots, MIN(${live('COALESCE(stuck_ms, 0)')}) AS stuckMs
       FROM workers w WHERE seen_at > ${NOW} - ${AVAILABLE_FOR} GROUP BY engine`,
    );
    return new Map(
      rows.map(({ engine, ...row }) => [
        engine,
        {
          ...row,
          available: true,
          paused: Number(row.paused) === 1,
          spareSlots: Number(row.spareSlots),
          stuckMs: Number(row.stuckMs) || null,
        },
      ]),
    );
  }

  async delete(name: string): Promise<void> {
    await this.db.manager.delete(PublishedEngine, { name });
  }

  private async listPublished(): Promise<Published[]> {
    type Row = Omit<Published, 'pairs' | 'features'> & { pairs: string; features: string };
    const rows = await this.db.query<Row[]>(
      `SELECT name, type, pairs, needs_languages AS needsLanguages, shield, features, fingerprint, batch, backup,
         batch_characters AS batchCharacters, neighbours, prompt_length AS promptLength,
         type <> 'pseudo' AND NOT EXISTS (SELECT 1 FROM prices WHERE prices.engine = name)
           AND (EXISTS (SELECT 1 FROM prices) OR EXISTS (SELECT 1 FROM account_prices)) AS unpriced
       FROM engines ORDER BY position, name`,
    );
    return rows.map((row) => ({
      ...row,
      pairs: JSON.parse(row.pairs) as Published['pairs'],
      needsLanguages: Boolean(row.needsLanguages),
      shield: Boolean(row.shield),
      features: FEATURES.filter((feature) => row.features.split(',').includes(feature)),
      unpriced: Number(row.unpriced) === 1,
    }));
  }
}
