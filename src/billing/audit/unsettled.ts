import type { Database } from '../../database/database.js';
import { NOW } from '../../database/sql.js';
import { type Findings, MAX_LISTED } from './findings.js';

/** A running settler is seconds behind at most. */
const GRACE = 'INTERVAL 1 MINUTE';
/** A request that nobody has closed has no `expires_at` yet. */
const DUE_AT = 'COALESCE(expires_at, deadline_at + INTERVAL retention_ms * 1000 MICROSECOND)';
const OVERDUE = `FROM requests WHERE settle_error IS NOT NULL OR ${DUE_AT} < ${NOW} - ${GRACE}`;

export interface OverdueRequest {
  requestId: string;
  accountId: string;
  dueAt: Date;
  settlementError: string | null;
}

export async function checkSettledAreGone(database: Database, findings: Findings): Promise<void> {
  const rows = await database.run((db) =>
    db.query<{ id: string; sequence: string }[]>(
      `SELECT r.id, m.sequence FROM requests r STRAIGHT_JOIN metering_records m ON m.request_id = r.id
     LIMIT ${MAX_LISTED + 1}`,
    ),
  );
  for (const { id, sequence } of rows) {
    findings.add('request', `Request ${id} is settled as record ${sequence}, but is still stored.`);
  }
}

/** Those whose settlement failed come first, then the oldest. */
export async function findOverdue(
  database: Database,
): Promise<{ overdueCount: number; overdue: OverdueRequest[] }> {
  const rows = await database.run((db) =>
    db.query<(OverdueRequest & { total?: string })[]>(
      `SELECT id AS requestId, account_id AS accountId, ${DUE_AT} AS dueAt,
       settle_error AS settlementError, (SELECT COUNT(*) ${OVERDUE}) AS total
     ${OVERDUE} ORDER BY settle_error IS NULL, dueAt LIMIT ${MAX_LISTED}`,
    ),
  );
  const overdueCount = Number(rows[0]?.total ?? 0);
  for (const row of rows) delete row.total;
  return { overdueCount, overdue: rows };
}
