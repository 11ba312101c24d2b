import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.js';
import type { RequestStatus, StoredRequest } from '../../database/entities/request.entity.js';
import type { Scope } from '../../database/repositories/request.repository.js';
import type { Tally } from '../../database/repositories/segment.repository.js';
import { DomainError } from '../../platform/errors.js';
import type { Page, PageQuery } from '../../platform/http/paging.js';
import { RequestCloser } from '../closing/request-closer.js';
import { TextThreads } from '../text-threads/text-threads.js';
import { settled } from './settled.js';
import { mapSlices } from './slices.js';
import { type RequestSnapshot, segmentViewOf, summaryOf, tallyOf } from './view.js';
import type { RequestSummary, RequestView } from './view.dto.js';

/** Reads without locks, on any node. A request that is over is closed before it is shown. */
@Injectable()
export class RequestReader {
  constructor(
    private readonly database: Database,
    private readonly closer: RequestCloser,
    private readonly threads: TextThreads,
  ) {}

  async view(scope: Scope, id: string): Promise<RequestView> {
    return this.show(await this.read(scope, id));
  }

  async read(scope: Scope, id: string): Promise<RequestSnapshot> {
    const request = await this.find(scope, id, true);
    const rows = await this.database.run((db) => db.segments.list(id));
    if (rows.length < request.totalSegments) throw await this.gone(scope, id);
    this.sweepIfNeeded(request);
    return { request, rows };
  }

  /** Needs no database, so however long it takes is no sign of an outage. */
  async show({ request, rows }: RequestSnapshot): Promise<RequestView> {
    const summary = summaryOf(request, rows.map(tallyOf));
    const slices = await mapSlices(rows, (slice) =>
      slice.map((row) => segmentViewOf(row, request)),
    );
    const segments = slices.flat();
    if (request.layout === null) return { ...summary, segments };
    if (summary.partial && request.fallback === 'none') return { ...summary, text: null, segments };
    const parts = rows.map(({ source, marks, result }) => ({ source, marks, result }));
    const text = await this.threads.assemble(request.layout, parts, request.targetLang);
    return { ...summary, text, segments };
  }

  async msLeft({ deadlineAt }: RequestSummary): Promise<number> {
    return deadlineAt.getTime() - (await this.database.run((db) => db.now())).getTime();
  }

  async summary(scope: Scope, id: string): Promise<RequestSummary> {
    const request = await this.find(scope, id);
    const tallies = (await this.database.run((db) => db.segments.tally([id]))).get(id);
    if (tallies === undefined && request.totalSegments > 0) throw await this.gone(scope, id);
    this.sweepIfNeeded(request);
    return summaryOf(request, tallies ?? []);
  }

  async list<T>(
    scope: Scope,
    query: PageQuery & { status?: RequestStatus },
    show: (request: StoredRequest, tallies: Tally[]) => T,
  ): Promise<Page<T>> {
    await this.closer.catchUp(scope.accountId);
    const where = query.status ? { ...scope, status: query.status } : scope;
    return this.database.run(async (db) => {
      const page = await db.requests.page(where, query);
      const tallies = await db.segments.tally(page.data.map(({ id }) => id));
      const data = page.data.map((request) => show(request, tallies.get(request.id) ?? []));
      return { ...page, data };
    });
  }

  async find(scope: Scope, id: string, withLayout: boolean = false): Promise<StoredRequest> {
    const { request, over } = await this.database.run((db) =>
      db.requests.find({ ...scope, id }, withLayout),
    );
    if (request === undefined) throw await this.gone(scope, id);
    if (request.status !== 'active' || !over) return request;
    await this.closer.close(id, 'completed');
    return this.find(scope, id, withLayout);
  }

  private sweepIfNeeded({ id, status, swept }: StoredRequest): void {
    if (status !== 'active' && !swept) this.closer.sweepSoon(id);
  }

  private async gone({ accountId, policy }: Scope, id: string): Promise<DomainError> {
    const record = await this.database.run((db) => db.meteringRecords.findByRequest(id));
    const hidden =
      record === null ||
      (accountId !== undefined && record.accountId !== accountId) ||
      (policy !== undefined && record.policy !== policy);
    return hidden ? new DomainError('not_found', `There is no request ${id}.`) : settled(record);
  }
}
