import { restoreSingleMarks, splitAtMarks } from '../../documents/marks.js';
import { keepingEdges } from '../edges.js';
import type { Engine, EngineCall, LanguagePair } from '../engine.js';
import type { EngineType } from '../engine-type.js';
import { failed, invalidReply, refused } from '../failures.js';
import { canonicalLanguage, findPair, LIBRETRANSLATE_TAGS } from '../languages.js';
import { stringAt, valueAt } from '../reply.js';
import { readApiKey, readBaseUrl, readPairs } from '../settings.js';
import { JsonClient } from './json-client.js';

const START_TIMEOUT_MS = 3000;

interface Languages {
  pairs: LanguagePair[];
  /** The server's code for each canonical tag. */
  codes: Map<string, string>;
}

class LibreTranslateEngine implements Engine {
  private languages: Languages | undefined;

  constructor(
    private readonly client: JsonClient,
    private readonly apiKey: string | undefined,
  ) {}

  async loadLanguages(signal: AbortSignal): Promise<Languages> {
    this.languages = readLanguages(await this.client.send('/languages', undefined, signal));
    return this.languages;
  }

  run(call: EngineCall, signal: AbortSignal): Promise<string> {
    return keepingEdges(call.text, async (text) => {
      // The server may have been down at the start, or have gained a model since.
      const codes =
        (this.languages && codesFor(call, this.languages)) ??
        codesFor(call, await this.loadLanguages(signal));
      if (!codes) throw refused(`The engine has no pair ${call.sourceLang} to ${call.targetLang}.`);
      const body = { ...codes, ...toQuery(text), api_key: this.apiKey };
      const result = stringAt(await this.client.send('/translate', body, signal), 'translatedText');
      if (result.trim() === '') throw failed("The engine's answer was empty.");
      return restoreSingleMarks(unescapeIfNeeded(result.trim(), text), text);
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

function readLanguages(reply: unknown): Languages {
  if (!Array.isArray(reply)) throw invalidReply("The engine's list of languages is not a list.");
  const codes = new Map<string, string>();
  const tagOf = (code: unknown): string | undefined => {
    if (typeof code !== 'string') return undefined;
    const tag = LIBRETRANSLATE_TAGS.get(code) ?? canonicalLanguage(code);
    if (tag) codes.set(tag, code);
    return tag;
  };
  const pairs = reply.flatMap((language) => {
    const source = tagOf(valueAt(language, 'code'));
    const targets = [valueAt(language, 'targets')].flat().map(tagOf);
    return targets.flatMap((target) =>
      source && target && source !== target ? { source, target } : [],
    );
  });
  return { pairs, codes };
}

function codesFor(call: EngineCall, { pairs, codes }: Languages): object | undefined {
  const pair = findPair(pairs, call.sourceLang ?? '', call.targetLang ?? '');
  return pair && { source: codes.get(pair.source), target: codes.get(pair.target) };
}

/**
 * Marks survive only as HTML. The server unescapes every result once, so a text that looks like
 * an entity is sent as HTML too.
 */
function toQuery(text: string): { q: string; format: string } {
  const parts = splitAtMarks(text);
  if (parts.length === 1 && !/&[#a-z]/i.test(text)) return { q: text, format: 'text' };
  const html = parts.map((part, at) =>
    at % 2 === 1 ? part : part.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
  );
  return { q: html.join(''), format: 'html' };
}

const ESCAPED: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** A server that answers in valid HTML, as Fanfold does, shows by escapes that the source lacks. */
function unescapeIfNeeded(result: string, source: string): string {
  const escapes = (text: string): number => text.split(/(?:amp|lt|gt);/).length;
  if (escapes(result) <= escapes(source)) return result;
  return result.replace(/&(?:amp|lt|gt);/g, (entity) => ESCAPED[entity] ?? entity);
}

export const libretranslate: EngineType = {
  concurrency: 4,
  translates: true,
  async open(settings) {
    const listed = readPairs(settings);
    const apiKey = readApiKey(settings);
    const url = readBaseUrl(settings, 'http://127.0.0.1:5000', '/translate');
    const engine = new LibreTranslateEngine(new JsonClient(url), apiKey);
    // With the server down, any pair is admitted, and one that it lacks fails when it is back.
    const pairs =
      listed ??
      (await engine.loadLanguages(AbortSignal.timeout(START_TIMEOUT_MS)).then(
        (languages) => languages.pairs,
        () => null,
      ));
    return { pairs, engine };
  },
};
