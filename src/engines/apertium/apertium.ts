import { availableParallelism } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { SetupError } from '../../platform/settings/env.js';
import { keepingEdges } from '../edges.js';
import type { Engine } from '../engine.js';
import type { EngineType } from '../engine-type.js';
import { invalidReply, refused } from '../failures.js';
import { decode } from './decode.js';
import { encode } from './encode.js';
import { installedModes, type Mode } from './installation.js';
import { MAX_GROUP, PipelinePool } from './pipeline-pool.js';

/** A lone call keeps one stage of its pipeline busy at a time. */
const PIPELINES = Math.min(availableParallelism(), 8);

function apertiumEngine(modes: Mode[], limit: LimitFunction): Engine {
  const pools = new Map(
    modes.map(({ source, target, file }) => [`${source} ${target}`, new PipelinePool(file, limit)]),
  );
  return {
    async run({ text, sourceLang, targetLang }, signal) {
      const pool = pools.get(`${sourceLang} ${targetLang}`);
      if (!pool) throw refused(`This worker has no Apertium pair ${sourceLang} to ${targetLang}.`);
      return keepingEdges(text, async (core) => ({ text: await translate(pool, core, signal) }));
    },
    async close() {
      await Promise.all([...pools.values()].map((pool) => pool.close()));
    },
  };
}

async function translate(pool: PipelinePool, text: string, signal: AbortSignal): Promise<string> {
  const fluent = encode(text, 'fluent');
  let result = decode(await pool.translate(fluent.stream, signal), fluent);
  // A span is lost when its only word is dropped, as "I" is in Spanish, and a line when a phrase
  // that runs over it is translated as one.
  if (result === undefined || countLines(result) < countLines(text)) {
    const rigid = encode(text, 'rigid');
    result = decode(await pool.translate(rigid.stream, signal), rigid);
  }
  if (result === undefined) throw invalidReply('Apertium lost a part of the text.');
  // A lone word that only serves grammar, such as "will", stays as an unknown word would.
  return result || text;
}

function countLines(text: string): number {
  return text.split(/[\r\n]/).filter((line) => line.trim() !== '').length;
}

export const apertium: EngineType = {
  // A call is about as cheap as a commit, so each pipeline has its next group claimed already.
  concurrency: PIPELINES * 2 * MAX_GROUP,
  translates: true,
  open({ env, prefix }) {
    const dataDir = env.string(`${prefix}_PATH`);
    const modes = installedModes(dataDir);
    if (modes.length === 0) {
      throw new SetupError(
        `ENGINES has an Apertium engine, but no Apertium with a language pair was found` +
          `${dataDir ? ` in ${prefix}_PATH` : ''}: install the packages apertium and apertium-eng-spa`,
      );
    }
    const pairs = modes.map(({ source, target }) => ({ source, target }));
    const pipelines = env.integer(`${prefix}_PIPELINES`, 1, 1000) ?? PIPELINES;
    return { pairs, engine: apertiumEngine(modes, pLimit(pipelines)), runsAtOnce: pipelines };
  },
};
