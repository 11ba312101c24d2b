import { isLiveWorker } from '../conditions.js';
import type { Worker } from '../entities/worker.entity.js';
import { Binds, fromNow, NOW, Repository } from '../sql.js';

export interface WorkerReport extends Pick<
  Worker,
  'engine' | 'slots' | 'segmentsPerSecond' | 'callMs'
> {
  pausedForMs: number | null;
  lastError: { code: string; status: number | null; agoMs: number } | undefined;
}

/** What the workers of one engine say, taken together. */
export interface Fleet {
  engine: string;
  workers: number;
  slots: number;
  lastSeenAt: Date | null;
  pausedUntil: Date | null;
  lastError: { code: string; status: number | null; at: Date } | null;
}

export class WorkerRepository extends Repository {
  async report(ownerId: string, reports: WorkerReport[]): Promise<void> {
    const binds = new Binds();
    const rows = reports.map(
      ({ engine, slots, segmentsPerSecond, callMs, pausedForMs, lastError }) => {
        const { code = null, status = null, agoMs = 0 } = lastError ?? {};
        const times = [0, pausedForMs, lastError ? -agoMs : null].map((ms) =>
          fromNow(binds.bind(ms)),
        );
        const values = [engine, ownerId, slots, segmentsPerSecond, callMs, code, status];
        return `(${binds.bind(values)}, ${times.join()})`;
      },
    );
    await this.sql.execute(
      `REPLACE INTO workers (engine, owner_id, slots, segments_per_second, call_ms, error_code,
         error_status, seen_at, paused_until, error_at) VALUES ${rows.join()}`,
      binds.values,
    );
  }

  /** A real write, which a read-only server refuses and a full disk holds up. It names no engine. */
  async assertWritable(ownerId: string): Promise<void> {
    await this.sql.execute(
      `REPLACE INTO workers (engine, owner_id, slots, seen_at) VALUES ('', :ownerId, 0, ${NOW})`,
      { ownerId },
    );
  }

  /** The last error outlives its worker, which it may have ended. */
  async fleets(): Promise<Fleet[]> {
    const live = isLiveWorker('w');
    const lastError = (column: string): string => `(SELECT ${column} FROM workers
      WHERE engine = w.engine ORDER BY error_at DESC, owner_id LIMIT 1)`;
    const rows = await this.sql.query<(Omit<Fleet, 'lastError'> & Required<Fleet>['lastError'])[]>(
      `SELECT engine, SUM(${live}) AS workers, SUM(IF(${live}, slots, 0)) AS slots,
         MAX(seen_at) AS lastSeenAt,
         MAX(CASE WHEN ${live} AND paused_until > ${NOW} THEN paused_until END) AS pausedUntil,
         ${lastError('error_code')} AS code, ${lastError('error_status')} AS status, MAX(error_at) AS at
       FROM workers w GROUP BY engine`,
    );
    return rows.map(({ engine, workers, slots, lastSeenAt, pausedUntil, code, status, at }) => ({
      engine,
      workers: Number(workers),
      slots: Number(slots),
      lastSeenAt,
      pausedUntil,
      lastError: code ? { code, status, at } : null,
    }));
  }

  async deleteOld(): Promise<void> {
    await this.sql.execute(`DELETE FROM workers WHERE seen_at < ${NOW} - INTERVAL 1 HOUR`);
  }
}
