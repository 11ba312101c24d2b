import { Injectable } from '@nestjs/common';
import { assertWithinQuota, readQuota, remainingCharacters } from '../../billing/quota.js';
import { Database } from '../../database/database.js';
import type { StoredRequest } from '../../database/entities/request.entity.js';
import type { QuotaStatus } from '../../database/repositories/account-month.repository.js';
import { countCharacters } from '../../documents/characters.js';
import type { SplitSegment } from '../../documents/document.js';
import { plainText } from '../../documents/marks.js';
import { CatalogService } from '../../engines/catalog/catalog.service.js';
import { chooseRoute, Detect, type Route, UNDETERMINED } from '../../engines/catalog/route.js';
import { Settings } from '../../platform/settings/settings.js';
import { RequestCloser } from '../closing/request-closer.js';
import type { Fields } from '../submission.js';
import { TextThreads } from '../text-threads/text-threads.js';
import { storedGuidance, isTask } from '../../engines/catalog/features.js';
import { Guidance } from '../../engines/engine.js';
import { SplitOptions } from '../../documents/split.js';

export interface Plan extends Route {
  segments: SplitSegment[];
  layout: string | null;
  guidance: string | null;
  /** A zipped file is kept, since its layout does not hold it. */
  file?: Buffer;
}

/** Splitting less than this costs about as much as looking at the quota. */
const LARGE_TEXT = 32_000;

/** Decides where a request goes and what its segments are. It stores nothing. */
@Injectable()
export class Planner {
  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogService,
    private readonly closer: RequestCloser,
    private readonly threads: TextThreads,
    private readonly settings: Settings,
  ) {}

  async plan(accountId: string, fields: Fields): Promise<Plan> {
    const { input } = fields;
    const query = { ...fields, defaultEngine: this.settings.defaultEngine };
    const route = await chooseRoute(
      await this.catalog.list(),
      query,
      this.detector(accountId, fields),
    );
    const guidance = storedGuidance(route.engine, fields);
    if ('segments' in input) {
      return { ...route, guidance, segments: input.segments.map(asGiven), layout: null };
    }

    const length =
      'file' in input ? Infinity : [input.text].flat().reduce((sum, item) => sum + item.length, 0);
    const quota = length > LARGE_TEXT ? await this.quotaFor(accountId, length) : undefined;
    const options = {
      ...splitOptionsOf(fields, route),
      stopAfterCharacters: quota && remainingCharacters(quota),
    };
    const document =
      'file' in input
        ? { ...(await this.threads.run(accountId, 'splitFile', input.file, options)), ...input }
        : await this.threads.run(accountId, 'split', input.text, options);
    if (quota) assertWithinQuota(quota, charactersOf(document.segments), 'at least ');
    return { ...route, guidance, ...document };
  }

  /** A resume keeps the segments, languages and guidance of the first request, and by default its engine. */
  async planResume(first: StoredRequest, engine: string | undefined): Promise<Plan> {
    const { id, accountId, targetLang, layout } = first;
    const sourceLang = first.sourceLang === UNDETERMINED ? null : first.sourceLang;
    const guidance = JSON.parse(first.guidance ?? '{}') as Guidance;
    const query = { ...guidance, engine: engine ?? first.engine, sourceLang, targetLang };
    const route = await chooseRoute(await this.catalog.list(), query, async (among) => {
      const rows = await this.database.run((db) => db.segments.list(id));
      const text = rows.map(({ source, marks }) => plainText(source, marks));
      return (await this.threads.run(accountId, 'detectLanguage', text, 'text', among))?.language;
    });
    return { ...route, guidance: storedGuidance(route.engine, guidance), segments: [], layout };
  }

  private detector(accountId: string, { input, format }: Fields): Detect {
    let prose: Promise<string> | undefined;
    return async (among) => {
      const [text, textFormat] =
        'file' in input
          ? [
              await (prose ??= this.threads.run(accountId, 'proseOfFile', input.file, format)),
              'text' as const,
            ]
          : ['text' in input ? input.text : input.segments, format];
      return (await this.threads.run(accountId, 'detectLanguage', text, textFormat, among))
        ?.language;
    };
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
  const reading = { sourceLang, targetLang, frontMatter, anchors, xml };
  return {
    format,
    maxSegmentCharacters,
    newlines,
    pack,
    task,
    shield: engine.shield && !task,
    ...reading,
  };
}

function asGiven(source: string): SplitSegment {
  return { source, marks: null, characters: countCharacters(source), item: null };
}

export function charactersOf(segments: SplitSegment[]): number {
  return segments.reduce((sum, { characters }) => sum + characters, 0);
}
