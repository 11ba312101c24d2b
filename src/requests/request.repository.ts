import type { Reservation } from '../accounts/account-month.entity.js';
import type { Policy } from '../billing/policy.js';
import { EntitySql } from '../database/entity-sql.js';
import { pageByCreation } from '../database/page-by-creation.js';
import { Repository } from '../database/repository.js';
import { fromNow, msSince, NOW } from '../database/sql.js';
import type { Page, PageQuery } from '../platform/http/paging.js';
import { isAllDone, isOver } from '../segments/conditions.js';
import type { PositionRange } from '../segments/positions.js';
import type { Borrower } from '../segments/resume.js';
import { reasonForTimeout } from '../segments/timeout-reason.js';
import { type RequestStatus, StoredRequest } from './request.entity.js';

/** The requests that a reader may see. An admin's scope is empty. */
export interface Scope {
  accountId?: string;
  policy?: Policy;
  fileKey?: Buffer;
}

export type CustomerScope = Required<Pick<Scope, 'accountId' | 'policy'>>;

type Joinable = Pick<StoredRequest, 'fingerprint'> & { segments: number; overdueMs: string };

type Held = Reservation & Pick<StoredRequest, 'limitMode' | 'limitKeyId'>;

type LockedBorrower = Borrower &
  Omit<Reservation, 'characters'> & { open: boolean; resumedBy: string | null };

const ACTIVE = "requests FORCE INDEX (unswept) WHERE swept = 0 AND status = 'active'";
/** As `closesInTransaction`. */
const IN_TRANSACTION = '(notifies OR origin_id IS NOT NULL)';
const CLOSED = `closed_at = LEAST(${NOW}, deadline_at),
  expires_at = ${fromNow('retention_ms')}, settle_at = ${fromNow('retention_ms')}`;

export class RequestRepository extends Repository {
  async insert(request: StoredRequest): Promise<void> {
    const { columnNames } = this.entity;
    const values = this.entity.valuesOf(request);
    await this.db.defer(`INSERT INTO requests (${columnNames}) VALUES (:values)`, { values });
  }

  get(id: string): Promise<StoredRequest> {
    return this.db.manager.findOneByOrFail(StoredRequest, { id });
  }

  async find(
    { id, accountId, policy, fileKey }: Scope & { id: string },
    withLayout: boolean,
  ): Promise<{ request?: StoredRequest; over: boolean }> {
    const columns = this.entity.selectList(
      withLayout ? ['layout', 'params', 'guidance', 'backup', 'reduction'] : [],
    );
    const [row] = await this.db.query<{ isOver: unknown }[]>(
      `SELECT ${columns}, ${isOver('r')} AS isOver FROM requests r WHERE id = :id
         AND (:accountId IS NULL OR account_id = :accountId)
         AND (:policy IS NULL OR policy = :policy) AND (:fileKey IS NULL OR file_key = :fileKey)`,
      { id, accountId, policy, fileKey },
    );
    return { request: row && this.entity.hydrate(row), over: Number(row?.isOver) === 1 };
  }

  async findToJoin(id: string): Promise<Joinable | undefined> {
    const [request] = await this.db.query<Joinable[]>(
      `SELECT fingerprint, total_segments AS segments, ${msSince('deadline_at')} AS overdueMs
       FROM requests WHERE id = :id`,
      { id },
    );
    return request;
  }

  /** A customer's list has no continuations, and a request in it is active while they are. */
  page(
    { status, ...scope }: Scope & { status?: RequestStatus },
    query: PageQuery,
  ): Promise<Page<StoredRequest>> {
    const requests = this.db.manager.createQueryBuilder(StoredRequest, 'r').where(scope);
    if (scope.policy) requests.andWhere('r.origin_id IS NULL');
    const shown = scope.policy ? "IF(r.expires_at IS NULL, 'active', r.status)" : 'r.status';
    if (status) requests.andWhere(`${shown} = :status`, { status });
    return pageByCreation(requests, query);
  }

  /** One that is past its deadline holds no place in the queue, even if nobody has closed it yet. */
  async listRunning(accountId: string, engine: string): Promise<PositionRange[]> {
    const rows = await this.db.query<PositionRange[]>(
      `SELECT total_segments AS segments, first_place AS firstPosition, last_place AS lastPosition
       FROM ${ACTIVE} AND account_id = :accountId AND engine = :engine AND deadline_at > ${NOW}`,
      { accountId, engine },
    );
    return rows.map((row) => ({
      ...row,
      firstPosition: Number(row.firstPosition),
      lastPosition: Number(row.lastPosition),
    }));
  }

  async countActive(accountId: string): Promise<number> {
    const [{ active }] = await this.db.query<[{ active: string }]>(
      `SELECT COUNT(*) AS active FROM ${ACTIVE} AND account_id = :accountId`,
      { accountId },
    );
    return Number(active);
  }

  /** Whether a request that the account sent in a period is not settled yet. `to` is excluded. */
  async hasUnsettled(accountId: string, from: string, to: string): Promise<boolean> {
    const rows = await this.db.query<unknown[]>(
      `SELECT 1 FROM requests FORCE INDEX (by_account)
       WHERE account_id = :accountId AND created_at >= :from AND created_at < :to LIMIT 1`,
      { accountId, from, to },
    );
    return rows.length > 0;
  }

  /** Those of `ids` that are open and have a segment still to run. */
  findRunning(ids: string[]): Promise<{ id: string; borrowing: number; continues: number }[]> {
    return this.db.query(
      `SELECT id, borrowing, continues FROM requests r FORCE INDEX (PRIMARY) WHERE id IN (:ids) AND NOT ${isOver('r')}`,
      { ids },
    );
  }

  /** Requests that are over but not swept, of one account or of all. */
  findUnswept(
    accountId: string | undefined,
    except: string[],
    limit: number,
  ): Promise<{ id: string; inTransaction: string | number }[]> {
    return this.db.query(
      `SELECT id, ${IN_TRANSACTION} AS inTransaction FROM requests r FORCE INDEX (unswept)
       WHERE swept = 0 AND (:accountId IS NULL OR account_id = :accountId) AND id NOT IN (:except)
         AND NOT (continues AND status = 'active' AND deadline_at > ${NOW}) AND ${isOver('r')} LIMIT :limit`,
      { accountId: accountId ?? null, except: ['', ...except], limit },
    );
  }

  /**
   * Locks the request's row and no other, so it waits for no claim. Harmless on a closed request.
   * One that is all done has nothing to sweep. One that `closesInTransaction` stays open unless the
   * caller says so, and so cannot close without its event. Returns whether this call closed it.
   */
  async close(
    id: string,
    outcome: 'completed' | 'cancelled',
    inTransaction = false,
  ): Promise<boolean> {
    const matched = await this.db.execute(
      `UPDATE requests r SET ${CLOSED}, status = IF(deadline_at <= ${NOW}, 'completed', :outcome),
         swept = ${isAllDone('r')}, reason = IF(swept, NULL, ${reasonForTimeout('r')})
       WHERE id = :id AND status = 'active' AND ${IN_TRANSACTION} = :inTransaction`,
      { id, outcome, inTransaction },
    );
    return matched > 0;
  }

  /**
   * The usual close, without the subqueries that find the reason for a partial one. The IF keeps the
   * optimiser from making a join of its subquery.
   */
  async closeIfDone(id: string): Promise<void> {
    await this.db.execute(
      `UPDATE requests r SET ${CLOSED}, status = 'completed', swept = TRUE
       WHERE id = :id AND status = 'active' AND NOT (continues OR ${IN_TRANSACTION})
         AND IF(${isAllDone('r')}, TRUE, FALSE)`,
      { id },
    );
  }

  /** The quota that a closed request holds, unless it is swept already. */
  async lockUnswept(id: string): Promise<Held | undefined> {
    const [reservation] = await this.db.query<Held[]>(
      `SELECT account_id AS accountId, created_at AS admittedAt, reserved_characters AS characters,
         limit_mode AS limitMode, limit_key_id AS limitKeyId
       FROM requests WHERE id = :id AND swept = 0 AND status <> 'active' FOR UPDATE`,
      { id },
    );
    return reservation;
  }

  markSwept(id: string, characters: number): Promise<number> {
    return this.update([id], 'swept = TRUE, reserved_characters = :characters', { characters });
  }

  /** Gives a request its one resume, and locks it. Returns that resume, or nothing once settled. */
  async takeResume(id: string, resumeId: string): Promise<string | undefined> {
    await this.update([id], 'resumed_by = COALESCE(resumed_by, :resumeId)', { resumeId });
    const [request] = await this.db.query<{ resumedBy: string }[]>(
      'SELECT resumed_by AS resumedBy FROM requests WHERE id = :id',
      { id },
    );
    return request?.resumedBy;
  }

  async lockBorrower(id: string): Promise<LockedBorrower | undefined> {
    const [row] = await this.db.query<LockedBorrower[]>(
      `SELECT id, resumed_from AS firstId, account_id AS accountId, created_at AS admittedAt,
         status = 'active' AND deadline_at > ${NOW} AS open, resumed_by AS resumedBy
       FROM requests FORCE INDEX (PRIMARY) WHERE id = :id AND borrowing = 1 FOR UPDATE`,
      { id },
    );
    return row && { ...row, open: Number(row.open) === 1 };
  }

  /** `characters` are those of the borrowed segments that it, or its own resume, must now run. */
  markResolved(id: string, borrowing: boolean, characters: number): Promise<number> {
    const assignments =
      'borrowing = :borrowing, reserved_characters = reserved_characters + :characters';
    return this.update([id], assignments, { borrowing, characters });
  }

  /** Puts off a closed request's settlement to `ms` from now, but by an hour at most in all. */
  async keepReadable(ids: string[], ms: number): Promise<boolean> {
    const until = `LEAST(${fromNow(':ms')}, expires_at + INTERVAL 1 HOUR)`;
    return (await this.update(ids, `settle_at = GREATEST(settle_at, ${until})`, { ms })) > 0;
  }

  /** For a delivered request whose result nobody may read again. */
  async settleSoon(ids: string[]): Promise<void> {
    await this.update(ids, `file_key = NULL, settle_at = LEAST(settle_at, ${NOW})`);
  }

  markDelivered(ids: string[]): Promise<number> {
    return this.update(ids, 'delivered = TRUE');
  }

  /** A request that is all done counts as swept, and would hold its quota until settlement. */
  markUndelivered(ids: string[]): Promise<number> {
    return this.update(ids, 'swept = FALSE');
  }

  private get entity(): EntitySql<StoredRequest> {
    return new EntitySql(this.db.manager.dataSource, StoredRequest);
  }

  private update(ids: string[], assignments: string, parameters?: object): Promise<number> {
    return this.db.execute(
      `UPDATE requests FORCE INDEX (PRIMARY) SET ${assignments} WHERE id IN (:ids)`,
      { ...parameters, ids },
    );
  }
}
