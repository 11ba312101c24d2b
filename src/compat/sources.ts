import { Injectable } from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Caller } from '../accounts/keys.service.js';
import type { Detection } from '../documents/detect.js';
import { baseLanguage } from '../documents/scripts.js';
import { TextThreads } from '../documents/threads/text-threads.js';
import { CatalogService } from '../engines/catalog/catalog.service.js';
import { chooseRoute, type Offer, type Route } from '../engines/catalog/route.js';
import { isLanguage } from '../engines/languages.js';
import { DomainError } from '../platform/errors.js';
import type { Fields } from '../requests/submission.js';

export const UNDETECTED: Detection = { language: 'und', confidence: 0 };

/** Each takes about a millisecond of the deadline. */
const MAX_TEXTS = 1000;
/** Up to this length a text often looks like several languages, as "Format document" does. */
const SHORT_TEXT = 40;
/** Such a text takes the language of the whole call, unless another fits this many times better. */
const CLEARLY_BETTER = 3;

export interface Source extends Detection {
  /** Absent if the text is in the target language already. */
  route?: Route;
}

type Among = string[] | null;
type Detect = (among: Among) => Promise<Detection | undefined>;

/** Finds the language of each text of a call, since a request has only one. */
@Injectable()
export class Sources {
  constructor(
    private readonly catalog: CatalogService,
    private readonly threads: TextThreads,
  ) {}

  async of({ accountId, account }: Caller, texts: string[], fields: Fields): Promise<Source[]> {
    if (texts.length > MAX_TEXTS) {
      throw new DomainError(
        'too_large',
        `text is over the limit of ${MAX_TEXTS.toLocaleString('en')} strings to detect. ` +
          'Set sourceLang, or send it in parts.',
      );
    }
    const offer = await this.catalog.offer(account);
    const detectorOf =
      (text: string | string[]): Detect =>
      (among) =>
        this.threads.run(accountId, 'detectLanguage', text, fields.format, among);
    const detectAll = once(detectorOf(texts));
    const sources: Source[] = [];
    for (const [at, text] of texts.entries()) {
      await nextTurn();
      const detect: Detect = (among) =>
        this.detect(text, fields, among, detectorOf(text), detectAll);
      try {
        sources.push(await this.route(offer, fields, detect));
      } catch (error) {
        if (error instanceof DomainError)
          error.message = error.message.replace(/^The text/, `text[${at}]`);
        throw error;
      }
    }
    return sources;
  }

  /** Whether the named source is the target's language, and no engine takes that pair. */
  async needsNoWork({ account }: Caller, fields: Fields): Promise<boolean> {
    const { sourceLang, targetLang } = fields;
    if (!sourceLang || baseLanguage(sourceLang) !== baseLanguage(targetLang ?? '')) return false;
    return chooseRoute(await this.catalog.offer(account), fields, () =>
      Promise.resolve(undefined),
    ).then(
      () => false,
      // A text in another script of its language does need work.
      () => scriptOf(sourceLang) === scriptOf(targetLang ?? '') && isLanguage(sourceLang),
    );
  }

  private async route(offer: Offer, fields: Fields, detect: Detect): Promise<Source> {
    let found: Detection | undefined;
    try {
      const route = await chooseRoute(
        offer,
        fields,
        async (among) => (found = await detect(among))?.language,
      );
      // Both protocols report a language even if the engine did not ask for one.
      if (!route.engine.needsLanguages) found = await detect(null);
      return { ...(found ?? UNDETECTED), route };
    } catch (error) {
      if (found?.language !== fields.targetLang) throw error;
      return found;
    }
  }

  private async detect(
    text: string,
    { targetLang }: Fields,
    among: Among,
    detect: Detect,
    detectAll: Detect,
  ): Promise<Detection | undefined> {
    const own = await detect(among && targetLang ? [...among, targetLang] : among);
    if (text.length > SHORT_TEXT) return own;
    const common = await detectAll(among);
    const fit = common && (await detect([common.language]));
    return fit && fit.confidence * CLEARLY_BETTER >= (own?.confidence ?? 0) ? fit : own;
  }
}

function scriptOf(tag: string): string | undefined {
  return new Intl.Locale(tag).maximize().script;
}

function once(detect: Detect): Detect {
  const results = new Map<string, ReturnType<Detect>>();
  return (among) => {
    const result = results.get(String(among)) ?? detect(among);
    results.set(String(among), result);
    return result;
  };
}
