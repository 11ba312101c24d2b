import { Injectable } from '@nestjs/common';
import { countCharacters } from '../../documents/characters.js';
import type { SplitSegment } from '../../documents/document.js';
import { CatalogService } from '../../engines/catalog/catalog.service.js';
import { chooseRoute, type Route } from '../../engines/catalog/route.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Fields } from '../submission.js';
import { TextThreads } from '../text-threads/text-threads.js';

export interface Plan extends Route {
  segments: SplitSegment[];
  layout: string | null;
}

/** Decides where a request goes and what its segments are. It stores nothing. */
@Injectable()
export class Planner {
  constructor(
    private readonly catalog: CatalogService,
    private readonly threads: TextThreads,
    private readonly settings: Settings,
  ) {}

  async plan(accountId: string, fields: Fields): Promise<Plan> {
    const { input, format, maxSegmentCharacters, newlines } = fields;
    const text = 'text' in input ? input.text : input.segments;
    const route = await chooseRoute(
      await this.catalog.list(),
      { ...fields, engine: fields.engine ?? this.settings.defaultEngine },
      async (among) =>
        (await this.threads.run(accountId, 'detectLanguage', text, format, among))?.language,
    );
    if ('segments' in input)
      return { ...route, segments: input.segments.map(asGiven), layout: null };
    const { sourceLang, engine } = route;
    const options = { format, maxSegmentCharacters, newlines, sourceLang, shield: engine.shield };
    return { ...route, ...(await this.threads.run(accountId, 'split', text, options)) };
  }
}

function asGiven(source: string): SplitSegment {
  return { source, marks: null, characters: countCharacters(source), item: null };
}
