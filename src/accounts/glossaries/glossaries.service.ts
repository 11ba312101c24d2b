import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Connection } from '../../database/connection.js';
import { Database } from '../../database/database.js';
import type { AdminAction } from '../../database/entities/admin-change.entity.js';
import { Dictionary, Glossary, type Pair } from '../../database/entities/glossary.entity.js';
import { tooManyEntries, type Entries } from '../../documents/terms/entries.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import { PageQuery, type Page } from '../../platform/http/paging.js';
import { KeyedMutex } from '../../platform/keyed-mutex.js';
import { MAX_GLOSSARIES, MAX_GLOSSARY_ENTRIES, MAX_GLOSSARY_PAIRS } from '../../platform/limits.js';

/** The entries for one pair of languages. */
export type NewDictionary = Pair & Entries;

/** Whose glossaries are meant. What an admin does to them is recorded. */
export interface Owner {
  accountId: string;
  byAdmin?: boolean;
}

export interface GlossaryChanges {
  name?: string;
  remove?: Pair[];
  /** Each takes the place of the dictionary with its languages. */
  put?: NewDictionary[];
}

/** Stores glossaries. Each has a dictionary for one pair of languages, or through DeepL's routes several. */
@Injectable()
export class GlossariesService {
  private readonly mutex = new KeyedMutex();

  constructor(private readonly database: Database) {}

  /** For work that holds a glossary's entries in memory. An account's runs one at a time. */
  inTurn<T>({ accountId }: Owner, work: () => Promise<T>): Promise<T> {
    return this.mutex.run(accountId, work);
  }

  create(owner: Owner, name: string, put: NewDictionary[]): Promise<Glossary> {
    const { accountId } = owner;
    return this.database.transaction(async (db) => {
      await db.accounts.get(accountId);
      if ((await db.glossaries.count(accountId)) >= MAX_GLOSSARIES) {
        throw invalidRequest(
          `The account has its limit of ${MAX_GLOSSARIES} glossaries. Delete one.`,
        );
      }
      const id = newId();
      await db.glossaries.insert({ id, accountId, name, version: id, dictionaries: [] });
      await record(db, owner, 'glossary.create', id);
      return apply(db, await db.glossaries.get({ accountId, id }), { put });
    });
  }

  get({ accountId }: Owner, id: string): Promise<Glossary> {
    return this.database.run((db) => db.glossaries.get({ accountId, id }));
  }

  list({ accountId }: Owner, page: PageQuery): Promise<Page<Glossary>> {
    return this.database.run(async (db) => {
      await db.accounts.get(accountId);
      return db.glossaries.page(accountId, page);
    });
  }

  /** As TSV. */
  async entries(glossary: Glossary, pair: Pair): Promise<Buffer> {
    const { entryCount } = dictionaryOf(glossary, pair);
    const tsv = await this.database.run((db) => db.glossaries.readEntries(glossary.id, pair));
    if (tsv.length > 0 || entryCount === 0) return tsv;
    throw new DomainError('not_found', `The entries of glossary ${glossary.id} were just deleted.`);
  }

  /** `plan` may be slow, so it runs outside the transaction, and again if the glossary has changed. */
  change(
    owner: Owner,
    id: string,
    plan: (glossary: Glossary) => GlossaryChanges | Promise<GlossaryChanges>,
  ): Promise<Glossary> {
    return this.inTurn(owner, async () => {
      for (;;) {
        const seen = await this.get(owner, id);
        const changes = await plan(seen);
        const changed = await this.database.transaction(async (db) => {
          const glossary = await db.glossaries.get(seen, { lock: true });
          if (glossary.version !== seen.version) return undefined;
          await record(db, owner, 'glossary.change', id);
          return apply(db, glossary, changes);
        });
        if (changed) return changed;
      }
    });
  }

  delete(owner: Owner, id: string): Promise<void> {
    return this.database.transaction(async (db) => {
      await db.glossaries.get({ accountId: owner.accountId, id }, { lock: true });
      await db.glossaries.delete(id);
      await record(db, owner, 'glossary.delete', id);
    });
  }
}

export function isSamePair(a: Pair, b: Pair): boolean {
  return a.sourceLang === b.sourceLang && a.targetLang === b.targetLang;
}

export function dictionaryOf({ id, dictionaries }: Glossary, pair: Pair): Dictionary {
  const dictionary = dictionaries.find((other) => isSamePair(other, pair));
  if (dictionary) return dictionary;
  throw new DomainError('not_found', `Glossary ${id} has no dictionary for ${describePair(pair)}.`);
}

export function describePair({ sourceLang, targetLang }: Pair): string {
  return `${sourceLang} to ${targetLang}`;
}

async function apply(db: Connection, old: Glossary, changes: GlossaryChanges): Promise<Glossary> {
  const { name = old.name, remove = [], put = [] } = changes;
  const byPair = new Map(old.dictionaries.map((one) => [describePair(one), one]));
  for (const pair of remove) byPair.delete(describePair(pair));
  for (const { sourceLang, targetLang, entryCount } of put) {
    const dictionary = { sourceLang, targetLang, entryCount };
    byPair.set(describePair(dictionary), dictionary);
  }
  const glossary = { ...old, name, version: newId(), dictionaries: [...byPair.values()] };
  assertWithinLimits(glossary.dictionaries, put);

  for (const pair of [...remove, ...put]) await db.glossaries.deleteEntries(old.id, pair);
  for (const one of put) await db.glossaries.insertEntries(old.id, one, one.tsv);
  await db.glossaries.update(glossary);
  return glossary;
}

function assertWithinLimits(dictionaries: Dictionary[], put: Pair[]): void {
  if (new Set(put.map(describePair)).size < put.length) {
    throw invalidRequest('Two dictionaries have the same languages. Join them.');
  }
  if (dictionaries.length > MAX_GLOSSARY_PAIRS) {
    throw invalidRequest(`A glossary holds up to ${MAX_GLOSSARY_PAIRS} pairs of languages.`);
  }
  const entries = dictionaries.reduce((sum, { entryCount }) => sum + entryCount, 0);
  if (entries > MAX_GLOSSARY_ENTRIES) throw tooManyEntries();
}

async function record(
  db: Connection,
  owner: Owner,
  action: AdminAction,
  glossaryId: string,
): Promise<void> {
  if (owner.byAdmin) await db.adminChanges.record(action, owner.accountId, { glossaryId });
}
