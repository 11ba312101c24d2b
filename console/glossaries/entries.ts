import {
  ApiError,
  type Fanfold,
  type GlossaryEntry,
  type GlossaryOptions,
  type GlossaryView,
} from '../shared/client.js';
import type { Pair } from './fields.js';

/** A glossary, and one of its pairs of languages if it has several. */
export interface Dictionary {
  id: string;
  pair?: Pair;
}

export function readGlossary(
  fanfold: Fanfold,
  { id, pair }: Dictionary,
  signal?: AbortSignal,
): Promise<GlossaryView> {
  return fanfold.call('GET', `/v1/glossaries/${encodeURIComponent(id)}`, { query: pair, signal });
}

/** The API replaces all entries at once. They are read again first, to keep what others have changed. */
export async function changeGlossary(
  fanfold: Fanfold,
  dictionary: Dictionary,
  change: (entries: GlossaryEntry[]) => Partial<GlossaryOptions> & { entries: GlossaryEntry[] },
): Promise<void> {
  const fields = change((await readGlossary(fanfold, dictionary)).entries);
  try {
    await fanfold.glossaries.replace(dictionary.id, { ...dictionary.pair, ...fields });
  } catch (cause) {
    if (!(cause instanceof ApiError && cause.message.startsWith('entries['))) throw cause;
    const quoted = (_: string, index: string): string => {
      const { source, target } = fields.entries[Number(index)] as GlossaryEntry;
      return `“${source} → ${target}”`;
    };
    throw new Error(cause.message.replace(/entries\[(\d+)\]/g, quoted), { cause });
  }
}

/** With a byte order mark, without which Excel does not read UTF-8. */
export function csvOf(entries: GlossaryEntry[]): Blob {
  const lines = entries.map(({ source, target }) => `${cellOf(source)},${cellOf(target)}\r\n`);
  return new Blob(['\ufeffsource,target\r\n', lines.join('')]);
}

/** After a tab, a spreadsheet sees no formula. An upload trims the tab, so the term stays the same. */
function cellOf(term: string): string {
  return `"${/^[-+=@]/.test(term) ? '\t' : ''}${term.replaceAll('"', '""')}"`;
}
