import { createHash } from 'node:crypto';
import { isEngineName } from '../platform/rules.js';
import { type Env, SetupError } from '../platform/settings/env.js';
import { apertium } from './apertium/apertium.js';
import type { OpenEngine } from './engine.js';
import { userModule } from './module/module.js';
import { neural } from './neural/neural.js';
import { openai } from './openai/openai.js';
import { pseudo } from './pseudo.js';
import { http } from './remote/http.js';
import { libretranslate } from './remote/libretranslate.js';
import { readEngineNames } from './settings.js';

const TYPES = { neural, apertium, pseudo, http, openai, libretranslate, module: userModule };
const TYPE_NAMES = Object.keys(TYPES) as (keyof typeof TYPES)[];
export const MAX_CONCURRENCY = 10_000;
const MAX_BATCH = 200;
const MAX_NEIGHBOURS = 20;
/** The answer to so many fits the output limit of common models. */
const BATCH_CHARACTERS = 4000;

/** An account's memory is of no use once one of these changes. `VERSION` is there for nothing else. */
const DECIDES_RESULTS = [
  'VERSION',
  'URL',
  'PATH',
  'MODEL',
  'PROMPT',
  'OPTIONS',
  'SYSTEM_ROLE',
  'MARKS',
  'INFLECTS',
];

/** Opens the engines in `ENGINES`, in that order: all of them, or none. */
export async function openEngines(env: Env): Promise<OpenEngine[]> {
  const names = readEngineNames(env);
  checkNames(names);
  const opened: OpenEngine[] = [];
  try {
    for (const name of names) opened.push(await openEngine(env, name));
    return opened;
  } catch (error) {
    await Promise.allSettled(opened.map(({ engine }) => engine.close()));
    throw error;
  }
}

function checkNames(names: string[]): void {
  for (const name of names) {
    if (!isEngineName(name)) {
      throw new SetupError(
        'ENGINES must be a comma list of names, each of at most 64 lower-case letters, digits, - and _',
      );
    }
    const twin = names.find((other) => other !== name && prefixOf(other) === prefixOf(name));
    if (twin !== undefined) {
      throw new SetupError(
        `ENGINES has ${name} and ${twin}, which would share ${prefixOf(name)}_*: rename one`,
      );
    }
  }
}

function prefixOf(name: string): string {
  return `ENGINE_${name.toUpperCase().replaceAll('-', '_')}`;
}

async function openEngine(env: Env, name: string): Promise<OpenEngine> {
  const prefix = prefixOf(name);
  const type = env.oneOf(`${prefix}_TYPE`, TYPE_NAMES) ?? TYPE_NAMES.find((type) => type === name);
  if (type === undefined) {
    throw new SetupError(`${prefix}_TYPE must be set to one of ${TYPE_NAMES.join(', ')}`);
  }
  const defaults = TYPES[type];
  const shared = env.integer('WORKER_CONCURRENCY', 1, MAX_CONCURRENCY) ?? defaults.concurrency;
  const concurrency = env.integer(`${prefix}_CONCURRENCY`, 1, MAX_CONCURRENCY) ?? shared;
  const shield = env.boolean(`${prefix}_SHIELD`) ?? defaults.translates;
  const inflects = env.boolean(`${prefix}_INFLECTS`) ?? type === 'openai';
  const deciding = DECIDES_RESULTS.map((suffix) => env.string(`${prefix}_${suffix}`));
  // Only where it is set, so that other engines keep the fingerprints of their memories.
  deciding.push(...(env.list(`${prefix}_MODELS`) ?? []));
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([type, ...deciding]))
    .digest('hex');
  const backup = env.string(`${prefix}_BACKUP`)?.toLowerCase();
  if (backup !== undefined && (backup === name || !isEngineName(backup))) {
    throw new SetupError(`${prefix}_BACKUP must be the name of another engine`);
  }
  const limits = {
    concurrency,
    callsPerMinute: env.integer(`${prefix}_CALLS_PER_MINUTE`, 1),
    tokensPerMinute: env.integer(`${prefix}_TOKENS_PER_MINUTE`, 1),
    hedgePercent: env.integer(`${prefix}_HEDGE_PERCENT`, 0, 100),
    batch: {
      segments: env.integer(`${prefix}_BATCH`, 1, MAX_BATCH) ?? 1,
      characters: env.integer(`${prefix}_BATCH_CHARACTERS`, 1, 200_000) ?? BATCH_CHARACTERS,
    },
    neighbours: env.integer(`${prefix}_NEIGHBOURS`, 0, MAX_NEIGHBOURS) ?? 0,
  };
  const settings = { env, prefix, concurrency };
  const { pairs, features = [], askForPairs, ...opened } = await TYPES[type].open(settings);
  const unusable =
    (limits.batch.segments > 1 && !opened.engine.runBatch && 'BATCH') ||
    (limits.neighbours > 0 && !features.includes('context') && 'NEIGHBOURS') ||
    (inflects && !features.includes('instruction') && 'INFLECTS');
  if (unusable) {
    await opened.engine.close();
    throw new SetupError(`${prefix}_${unusable} cannot be used with an engine of type ${type}`);
  }
  const needsLanguages = defaults.translates || pairs !== null;
  const description = { name, type, pairs, needsLanguages, shield, features };
  return {
    description,
    learnPairs: (publish) =>
      void askForPairs?.((learned) => {
        description.pairs = learned;
        return publish();
      }),
    fingerprint,
    inflects,
    backup,
    promptLength: env.string(`${prefix}_PROMPT`)?.length,
    ...limits,
    ...opened,
  };
}
