import { SetupError } from '../platform/settings/env.js';
import type { LanguagePair } from './engine.js';
import type { EngineSettings } from './engine-type.js';
import { ANY_SOURCE, canonicalLanguage } from './languages.js';

/** A bad value is not repeated in the message, since a URL may hold a password. */
export function readUrl({ env, prefix }: EngineSettings, example: string): URL {
  const name = `${prefix}_URL`;
  const value = env.required(name, example);
  if (/^https?:\/\//i.test(value) && URL.canParse(value)) return new URL(value);
  throw new SetupError(`${name} must be an http or https URL, such as ${example}`);
}

/** Takes the URL with or without the route that the engine adds to it. */
export function readBaseUrl(settings: EngineSettings, example: string, route: string): URL {
  const url = readUrl(settings, example);
  url.pathname = url.pathname.replace(new RegExp(`${route}/?$`), '');
  return url;
}

export function readApiKey({ env, prefix }: EngineSettings): string | undefined {
  const name = `${prefix}_API_KEY`;
  const key = env.string(name);
  if (key === undefined || /^[ -~]+$/.test(key)) return key;
  throw new SetupError(`${name} must be one line of printable ASCII`);
}

/** Null when the setting is absent. */
export function readPairs({ env, prefix }: EngineSettings): LanguagePair[] | null {
  const name = `${prefix}_PAIRS`;
  const pairs = env.list(name)?.map((item) => {
    const [from = '', to = '', ...rest] = item.split(':').map((tag) => tag.trim());
    const source = from === ANY_SOURCE ? from : canonicalLanguage(from);
    const target = canonicalLanguage(to);
    if (source && target && rest.length === 0) return { source, target };
    throw new SetupError(`${name} must be a list such as en:es,*:pt-BR, but has "${item}"`);
  });
  return pairs ?? null;
}
