import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { LanguagePair } from '../engine.js';
import { canonicalLanguage } from '../languages.js';

export interface Mode extends LanguagePair {
  file: string;
}

const MODE_FILE = /^([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?)\.mode$/;

/** Apertium reads Serbo-Croatian as one language, and writes each of its standards as a variant. */
const SOURCE_ALIASES: Record<string, string[]> = { hbs: ['hr', 'bs'] };
const TARGET_ALIASES: Record<string, string[]> = { hbs_HR: ['hr'], hbs_BS: ['bs'] };

/** Whether Apertium 3.7 or later is on the `PATH`, with at least one language pair. */
export function isApertiumInstalled(): boolean {
  return installedModes().length > 0;
}

/** One mode for each pair in `dataDir`, which by default is the folder that `apertium` reads. */
export function installedModes(dataDir = process.env.APERTIUM_DATADIR): Mode[] {
  const bin = process.env.PATH?.split(delimiter).find((folder) =>
    existsSync(join(folder, 'apertium-wblank-mode')),
  );
  if (bin === undefined) return [];
  const folder = join(dataDir || join(realpathSync(bin), '../share/apertium'), 'modes');
  const modes = new Map<string, Mode>();
  for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
    const [, from = '', to = ''] = MODE_FILE.exec(name) ?? [];
    for (const source of tagsOf(from, SOURCE_ALIASES)) {
      for (const target of tagsOf(to, TARGET_ALIASES)) {
        modes.set(`${source} ${target}`, { source, target, file: join(folder, name) });
      }
    }
  }
  return [...modes.values()];
}

function tagsOf(code: string, aliases: Record<string, string[]>): string[] {
  const tag = canonicalLanguage(code);
  return tag ? [tag, ...(aliases[code] ?? [])] : [];
}
