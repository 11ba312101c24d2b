import { Injectable } from '@nestjs/common';
import type { Pair } from '../../database/entities/glossary.entity.js';
import type { EntriesInput } from '../../documents/terms/read-entries.js';
import { TextThreads } from '../../documents/threads/text-threads.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { invalidRequest } from '../../platform/errors.js';
import { PageQuery, type Page } from '../../platform/http/paging.js';
import {
  GlossaryOptions,
  GlossarySummary,
  glossarySummaryOf,
  PairQuery,
} from './glossaries.dto.js';
import {
  dictionaryOf,
  GlossariesService,
  type NewDictionary,
  type Owner,
} from './glossaries.service.js';

/** What `/v1` and the command line do with a glossary: they see one pair of languages at a time. */
@Injectable()
export class GlossaryEditor {
  constructor(
    private readonly glossaries: GlossariesService,
    private readonly threads: TextThreads,
  ) {}

  async create(
    owner: Owner,
    options: GlossaryOptions,
    input: EntriesInput,
  ): Promise<GlossarySummary> {
    const name = required('name', options.name);
    const dictionary = await this.read(owner, pairOf(options), input);
    return glossarySummaryOf(await this.glossaries.create(owner, name, [dictionary]));
  }

  /** Replaces the entries. Where the glossary has several pairs, the others stay. */
  async replace(
    owner: Owner,
    id: string,
    options: GlossaryOptions,
    input: EntriesInput,
  ): Promise<GlossarySummary> {
    let put: NewDictionary | undefined;
    const glossary = await this.glossaries.change(owner, id, async ({ dictionaries }) => {
      const [only] = dictionaries.length === 1 ? dictionaries : [];
      put = await this.read(owner, pairOf(options, only), input);
      return { name: options.name ?? undefined, remove: only && [only], put: [put] };
    });
    return glossarySummaryOf(glossary, put);
  }

  async list(owner: Owner, query: PageQuery): Promise<Page<GlossarySummary>> {
    const page = await this.glossaries.list(owner, query);
    return { ...page, data: page.data.map((glossary) => glossarySummaryOf(glossary)) };
  }

  /** The JSON of a `GlossaryView`, by default of the first pair. */
  async show(owner: Owner, id: string, query: PairQuery): Promise<string> {
    const glossary = await this.glossaries.get(owner, id);
    const [first] = glossary.dictionaries;
    const shown = first && dictionaryOf(glossary, pairOf(query, first));
    const entries = await this.glossaries.inTurn(owner, async () =>
      shown
        ? this.threads.run(
            owner.accountId,
            'entriesAsJson',
            await this.glossaries.entries(glossary, shown),
          )
        : '[]',
    );
    return `${JSON.stringify(glossarySummaryOf(glossary, shown)).slice(0, -1)},"entries":${entries}}`;
  }

  async read({ accountId }: Owner, pair: Pair, input: EntriesInput): Promise<NewDictionary> {
    return { ...pair, ...(await this.threads.run(accountId, 'readEntries', input, pair)) };
  }
}

export function pairOf(given: PairQuery, stored?: Pair): Pair {
  const tagOf = (side: keyof Pair): string =>
    required(side, canonicalLanguage(given[side] ?? '') ?? stored?.[side]);
  return { sourceLang: tagOf('sourceLang'), targetLang: tagOf('targetLang') };
}

function required(field: string, value: string | undefined): string {
  if (value) return value;
  throw invalidRequest(`${field} is required.`);
}
