import { Injectable } from '@nestjs/common';
import { Account } from '../../accounts/account.entity.js';
import { AdminChangeRepository } from '../../accounts/admin-change.repository.js';
import { Database } from '../../database/database.js';
import { DomainError } from '../../platform/errors.js';
import { badCursor, type Page, pageOf, type PageQuery } from '../../platform/http/paging.js';
import { Settings } from '../../platform/settings/settings.js';
import type { EngineDescription, OpenEngine } from '../engine.js';
import { EngineRepository, type ListedEngine } from './engine.repository.js';
import type { Offer } from './route.js';

export type ShownEngine = EngineDescription &
  Pick<ListedEngine, 'available'> & { default?: boolean };

/** The engines that an account may use. */
export type EngineAccess = Pick<Account, 'engines' | 'defaultEngine'>;

export const ALL_ENGINES: EngineAccess = { engines: null, defaultEngine: null };

/** The engines that workers have published. It is how an API node knows what to admit. */
@Injectable()
export class CatalogService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async publish(engines: OpenEngine[]): Promise<void> {
    const rows = engines.map(
      ({ description, fingerprint, batch, backup, neighbours, promptLength }, position) => ({
        ...description,
        features: description.features.join(),
        fingerprint,
        batch: batch.segments,
        backup: backup ?? null,
        batchCharacters: batch.characters,
        neighbours,
        promptLength: promptLength ?? null,
        position,
      }),
    );
    await this.database.run((db) => new EngineRepository(db).upsert(rows));
  }

  async list(access: EngineAccess, known?: ListedEngine[]): Promise<ListedEngine[]> {
    const engines = known ?? (await this.database.run((db) => new EngineRepository(db).list()));
    return engines.filter(({ name }) => allows(access, name));
  }

  /** What a request can be routed to. Refuses an engine that the account may not use, published or not. */
  async offer(access: EngineAccess, named?: string, known?: ListedEngine[]): Promise<Offer> {
    if (access.engines?.length === 0 || (named !== undefined && !allows(access, named))) {
      const allowed = access.engines?.join(', ') || 'none';
      throw new DomainError(
        'engine_not_allowed',
        `The account may not use that engine. It may use: ${allowed}.`,
      );
    }
    return { engines: await this.list(access, known), defaultEngine: this.defaultOf(access) };
  }

  async page(access: EngineAccess, { after, limit }: PageQuery): Promise<Page<ShownEngine>> {
    const engines = await this.list(access);
    const start = engines.findIndex(({ name }) => name === after) + 1;
    if (after !== undefined && start === 0) throw badCursor();
    const page = engines
      .slice(start, start + limit)
      .map((one) => shown(one, this.defaultOf(access)));
    return pageOf(page, (last) => last.name);
  }

  async withdraw(name: string): Promise<void> {
    if (!(await this.list(ALL_ENGINES)).some((engine) => engine.name === name)) {
      throw new DomainError('not_found', 'No engine of that name is published.');
    }
    await this.database.transaction(async (db) => {
      await new EngineRepository(db).delete(name);
      await new AdminChangeRepository(db).record('engine.withdraw', null, { engine: name });
    });
  }

  private defaultOf(access: EngineAccess): string | undefined {
    const preferred = access.defaultEngine ?? this.settings.defaultEngine;
    return preferred && allows(access, preferred) ? preferred : undefined;
  }
}

function allows({ engines }: EngineAccess, name: string): boolean {
  return engines?.includes(name) ?? true;
}

/** The fleet's speed is not for customers. */
function shown(engine: ListedEngine, defaultEngine: string | undefined): ShownEngine {
  const { name, type, pairs, needsLanguages, shield, features, available } = engine;
  const view = { name, type, pairs, needsLanguages, shield, features, available };
  return name === defaultEngine ? { ...view, default: true } : view;
}
