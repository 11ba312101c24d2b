import type { ListedEngine } from '../../database/repositories/engine.repository.js';
import { DomainError, invalidRequest } from '../../platform/errors.js';
import type { EngineDescription } from '../engine.js';
import { ANY_SOURCE, findPair, howToAddPair } from '../languages.js';

/** What a request asks for. Languages are canonical tags. */
export interface RouteQuery {
  engine: string | undefined;
  defaultEngine?: string;
  sourceLang: string | null;
  targetLang: string | null;
}

export interface Route {
  engine: ListedEngine;
  sourceLang: string | null;
  targetLang: string | null;
}

/** The text's language among `candidates`, or among all when that is null. */
export type Detect = (candidates: string[] | null) => Promise<string | undefined>;

export const UNDETERMINED = 'und';
const PAIRS_IN_A_MESSAGE = 40;

/** Picks the engine and its language pair: the named engine, or the first that takes the pair. */
export async function chooseRoute(
  published: ListedEngine[],
  query: RouteQuery,
  detect: Detect,
): Promise<Route> {
  const wanted = query.engine ?? query.defaultEngine;
  const engines = published.filter(({ name }) => name === (wanted ?? name));
  if (engines.length === 0) throw unknownEngine(published, wanted);
  // Unless the caller insists, any engine that has a worker goes before one that has none.
  const goesRound = query.engine === undefined && engines.some(({ available }) => !available);
  const served = goesRound ? published.filter(({ available }) => available) : [];
  for (const engine of new Set([...served, ...engines])) {
    const route = await routeThrough(engine, query, detect);
    if (route !== undefined) return route;
  }
  throw noRoute(engines, query);
}

async function routeThrough(
  engine: ListedEngine,
  { sourceLang, targetLang }: RouteQuery,
  detect: Detect,
): Promise<Route | undefined> {
  if (!engine.needsLanguages) return { engine, sourceLang, targetLang };
  if (targetLang === null) return undefined;
  const sources = sourcesFor(engine, targetLang);
  if (sources?.length === 0) return undefined;
  // An engine that takes any source can do without knowing it.
  const source =
    sourceLang ?? (await detect(sources)) ?? (sources === null ? UNDETERMINED : undefined);
  if (source === undefined) return undefined;
  const pair = engine.pairs
    ? findPair(engine.pairs, source, targetLang)
    : { source, target: targetLang };
  return pair && { engine, sourceLang: pair.source, targetLang: pair.target };
}

/** The languages that the engine takes into `target`, or null for any. */
function sourcesFor({ pairs }: EngineDescription, target: string): string[] | null {
  if (pairs === null) return null;
  const sources = pairs
    .filter((pair) =>
      findPair([pair], pair.source === ANY_SOURCE ? UNDETERMINED : pair.source, target),
    )
    .map((pair) => pair.source);
  return sources.includes(ANY_SOURCE) ? null : [...new Set(sources)];
}

function unknownEngine(published: EngineDescription[], name: string | undefined): DomainError {
  const names = published.map((engine) => engine.name).join(', ') || 'none';
  return new DomainError(
    'unknown_engine',
    `${name === undefined ? 'No engine' : `No engine named "${name}"`} is published. ` +
      `Available: ${names}. A worker publishes the engines in its ENGINES setting when it starts.`,
  );
}

function noRoute(
  engines: EngineDescription[],
  { sourceLang, targetLang }: RouteQuery,
): DomainError {
  const available = `Available: ${engines.map(describePairs).join('; ')}.`;
  if (targetLang === null) {
    return invalidRequest(`targetLang is required. ${available}`);
  }
  let cause = `sourceLang "${sourceLang}" is not available into "${targetLang}".`;
  if (engines.every((engine) => sourcesFor(engine, targetLang)?.length === 0)) {
    cause = `targetLang "${targetLang}" is not available.`;
  } else if (sourceLang === null) {
    cause = `The text seems to be in no language that goes into "${targetLang}"; set sourceLang.`;
  }
  const cures = new Set(engines.map(({ type }) => howToAddPair(type)));
  return new DomainError('unsupported_language', [cause, available, ...cures].join(' '));
}

function describePairs({ name, pairs }: EngineDescription): string {
  if (pairs === null) return `${name} (any pair)`;
  const shown = pairs.slice(0, PAIRS_IN_A_MESSAGE).map((p) => `${p.source} to ${p.target}`);
  if (pairs.length > shown.length) shown.push('and more in GET /v1/engines');
  return `${name} (${shown.join(', ')})`;
}
