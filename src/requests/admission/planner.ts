import { Injectable } from '@nestjs/common';
import type { QuotaStatus } from '../../accounts/account-month.repository.js';
import type { Caller } from '../../accounts/keys.service.js';
import { Offers } from '../../billing/prices/offers.js';
import { assertWithinQuota, readQuota, remainingCharacters } from '../../billing/quota.js';
import { Database } from '../../database/database.js';
import { charactersOf, countCharacters } from '../../documents/characters.js';
import { LanguageDetector } from '../../documents/detection/detector.js';
import type { NewSegment, SplitSegment } from '../../documents/document.js';
import { type Format, formatNamed } from '../../documents/formats/index.js';
import { SplitOptions } from '../../documents/splitting/split.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { CatalogService } from '../../engines/catalog/catalog.service.js';
import type { ListedEngine } from '../../engines/catalog/engine.repository.js';
import { isTask, storedGuidance } from '../../engines/catalog/features.js';
import {
  chooseRoute,
  type Detect,
  keptLanguage,
  once,
  type Route,
  UNDETERMINED,
} from '../../engines/catalog/route.js';
import { Guidance } from '../../engines/engine.js';
import { TermFinder } from '../../glossaries/term-finder.js';
import { CorrectionFinder } from '../../memory/corrections/correction-finder.js';
import type { MemoryScope } from '../../memory/memory-entry.repository.js';
import { memoryScopeOf, MemoryService } from '../../memory/memory.service.js';
import { markRepeats } from '../../segments/repeats.js';
import { SegmentRepository } from '../../segments/segment.repository.js';
import { backupOf, type BackupRoute, chooseBackup } from '../backups/backup-route.js';
import { RequestCloser } from '../closing/request-closer.js';
import { type Chain, holdersOf, lastOf } from '../continuations/chain.js';
import type { Fields, Resumption } from '../submission.js';
import { TaskPreparer } from './task-preparer.js';

export interface Plan extends Route {
  segments: NewSegment[];
  layout: string | null;
  /** Of the result. For a task on a document, that is plain text. */
  format?: Format;
  guidance: string | null;
  /** A binary file is kept, since its layout does not hold it. */
  file?: Buffer;
  skippedPages?: number[];
  /** Set if the request's results go into the account's memory. */
  memory?: MemoryScope;
  backup?: BackupRoute;
}

interface PlanOptions {
  /** An estimate is given whatever is left of the quota. */
  estimate?: boolean;
  /** The published engines, if they were just read. */
  engines?: ListedEngine[];
}

/** Splitting less than this costs about as much as looking at the quota. */
const LARGE_TEXT = 32_000;

/** Decides where a request goes and what its segments are. It stores nothing. */
@Injectable()
export class Planner {
  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogService,
    private readonly offers: Offers,
    private readonly closer: RequestCloser,
    private readonly threads: TextThreads,
    private readonly detector: LanguageDetector,
    private readonly terms: TermFinder,
    private readonly memory: MemoryService,
    private readonly corrections: CorrectionFinder,
    private readonly tasks: TaskPreparer,
  ) {}

  async plan(
    caller: Caller,
    given: Fields,
    { estimate = false, engines }: PlanOptions = {},
  ): Promise<Plan> {
    const fields = await this.tasks.prepare(given);
    const { accountId, account } = caller;
    const offer = await this.offers.offerTo(caller, fields.engine, engines);
    const dictionaries = await this.terms.choose(caller, fields.glossaryIds ?? [], fields);
    const query = {
      ...fields,
      sourceLang: fields.sourceLang ?? dictionaries[0]?.sourceLang ?? null,
    };
    const detect = once((kept) => this.detect(fields, kept));
    const route = await chooseRoute(offer, query, detect);
    if (fields.backupEngine) await this.offers.assertUsable(caller, fields.backupEngine, offer);
    const backup = await chooseBackup(offer, route, query, fields.backupEngine, detect);
    const guidance = storedGuidance(route.engine, fields);
    const memory =
      fields.memory === false
        ? undefined
        : memoryScopeOf(caller, { ...fields, ...route, guidance });

    const corrections = await this.corrections.serving(caller, fields, route.targetLang);

    // What is remembered or corrected uses no quota, so there a refusal must wait until that is known.
    const checksQuota = !estimate && !memory && !corrections && !route.isUnchanged;
    const split = (correctedKeys?: string[]): ReturnType<Planner['split']> =>
      this.split(accountId, fields, route, checksQuota, correctedKeys);
    const document = await (corrections
      ? this.corrections.correct(corrections, fields.maxSegmentCharacters, split)
      : split());
    const uncorrected = document.segments.filter(({ correction }) => correction === undefined);
    await this.markUnchanged(uncorrected, fields, route);
    const changing = uncorrected.filter(({ unchanged }) => !unchanged);
    await this.terms.addTerms(caller, changing, {
      keep: fields.keep ?? [],
      dictionaries,
      unshielded: !route.engine.shield || 'segments' in fields.input,
    });
    if (memory) await this.memory.recall(memory, account.memoryDays, changing);
    markRepeats(document.segments);
    const { format, skippedPages } = fields;
    return { ...route, guidance, memory, backup, format, skippedPages, ...document };
  }

  private async detect({ input, format, columns }: Fields, kept?: string): ReturnType<Detect> {
    const prose = 'segments' in input ? { text: input.segments } : input;
    if (!formatNamed(format).rows || 'file' in prose)
      return this.detector.detect(prose, format, kept);
    const text = Array.isArray(prose.text)
      ? prose.text
      : await this.threads.run('textsOfCells', prose.text, { format, columns });
    return this.detector.detect({ text }, 'text', kept);
  }

  private async markUnchanged(segments: NewSegment[], fields: Fields, route: Route): Promise<void> {
    const kept = keptLanguage(route.engine, fields);
    if (kept === undefined || (fields.sourceLang !== null && !fields.sourceIsDetected)) return;
    const sources = segments.map(({ source }) => source);
    const isKept = route.isUnchanged ? undefined : await this.detector.areIn(sources, kept);
    for (const [at, segment] of segments.entries()) {
      if (isKept?.[at] ?? true) segment.unchanged = true;
    }
  }

  private async split(
    accountId: string,
    fields: Fields,
    route: Route,
    checksQuota: boolean,
    correctedKeys: string[] | undefined,
  ): Promise<Pick<Plan, 'segments' | 'layout' | 'file' | 'skippedPages'>> {
    const { input } = fields;
    if ('segments' in input) return { segments: input.segments.map(asGiven), layout: null };
    const { format, columns, schema, targetLang } = fields;
    if (formatNamed(format).rows && targetLang === null && 'text' in input) {
      return this.threads.run('splitRows', String(input.text), { format, columns, schema });
    }

    const length =
      'file' in input ? Infinity : [input.text].flat().reduce((sum, item) => sum + item.length, 0);
    const quota =
      checksQuota && length > LARGE_TEXT ? await this.quotaFor(accountId, length) : undefined;
    const options = {
      ...splitOptionsOf(fields, route),
      correctedKeys,
      stopAfterCharacters: quota && remainingCharacters(quota),
    };
    const document =
      'file' in input
        ? { ...(await this.threads.run('splitFile', input.file, options)), ...input }
        : await this.threads.run('split', input.text, options);
    if (quota) assertWithinQuota(quota, charactersOf(document.segments), 'at least ');
    return document;
  }

  /** A resume keeps the segments, languages and guidance of the first request, and by default its engines. */
  async planResume(caller: Caller, chain: Chain, asked: Resumption): Promise<Plan> {
    const [first] = chain;
    const { id } = lastOf(holdersOf(chain));
    const { targetLang, layout } = first;
    const { engine = first.engine } = asked;
    const sourceLang = first.sourceLang === UNDETERMINED ? null : first.sourceLang;
    const guidance = JSON.parse(first.guidance ?? '{}') as Guidance;
    const query = { ...guidance, engine, sourceLang, targetLang };
    const offer = await this.catalog.offer(caller.account, engine);
    const detect: Detect = once(async () => {
      const rows = await this.database.run((db) => new SegmentRepository(db).list(id));
      const text = rows.filter(({ unchanged }) => !unchanged).map(({ source }) => source);
      return this.detector.detect({ text }, 'text');
    });
    const route = await chooseRoute(offer, query, detect);
    if (asked.backupEngine) await this.offers.assertUsable(caller, asked.backupEngine, offer);
    // The first's backup stands in for the setting, so text goes nowhere that its caller ruled out.
    const inherited = backupOf(first)?.engine;
    const own = { ...route.engine, backup: inherited === engine ? null : inherited };
    const backup = await chooseBackup(
      offer,
      { ...route, engine: own },
      query,
      asked.backupEngine,
      detect,
    );
    const plan = {
      ...route,
      guidance: storedGuidance(route.engine, guidance),
      segments: [],
      layout,
      backup,
    };
    const params = JSON.parse(first.params) as object;
    return { ...plan, memory: memoryScopeOf(caller, { ...plan, format: first.format, params }) };
  }

  /** Refuses an account that is over its rate or has no quota left, before anything is split. */
  private async quotaFor(accountId: string, length: number): Promise<QuotaStatus> {
    const read = (): Promise<QuotaStatus> => this.database.run((db) => readQuota(db, accountId));
    let quota = await read();
    // Quota may be held by requests that are over, but not yet swept.
    if (remainingCharacters(quota) < length && (await this.closer.catchUp(accountId)))
      quota = await read();
    assertWithinQuota(quota, 1, 'at least ');
    return quota;
  }
}

function splitOptionsOf(fields: Fields, { engine, sourceLang }: Route): SplitOptions {
  const { format, maxSegmentCharacters, newlines, pack, targetLang, frontMatter, anchors, xml } =
    fields;
  const task = isTask(fields);
  const reading = { sourceLang, targetLang, frontMatter, anchors, xml, columns: fields.columns };
  return {
    format,
    maxSegmentCharacters,
    newlines,
    pack,
    only: fields.only,
    task,
    shield: engine.shield && !task,
    ...reading,
  };
}

function asGiven(source: string): SplitSegment {
  return { source, marks: null, characters: countCharacters(source), item: null };
}
