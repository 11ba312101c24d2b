import { MAX_GLOSSARY_ENTRIES } from '../../platform/limits.js';
import { decode } from '../decode.js';
import {
  badEntries,
  checkEntries,
  tooManyEntries,
  type Entries,
  type GivenEntry,
} from './entries.js';
import type { SheetLanguages } from './sheet-header.js';
import { readSheet } from './sheet.js';

/** Entries in one of the ways that they come. `tsv` is DeepL's: no quotes, and no header. */
export type EntriesInput =
  { list: unknown[] } | { file: Uint8Array; charset?: string } | { csv: string } | { tsv: string };

export function readEntries(input: EntriesInput, languages: SheetLanguages): Entries {
  if ('list' in input) return checkEntries(input.list.map(listed));
  if ('tsv' in input) return checkEntries(readLines(input.tsv));
  const text = 'csv' in input ? input.csv : decode(input.file, 'text', input.charset);
  const entries = checkEntries(readSheet(text, languages));
  if (entries.entryCount > 0) return entries;
  throw badEntries('The file has no entries for these languages.');
}

function listed(entry: unknown, at: number): GivenEntry {
  const { source, target } = (entry ?? {}) as Partial<GivenEntry>;
  return { where: `entries[${at}]`, source, target };
}

function readLines(tsv: string): GivenEntry[] {
  const entries: GivenEntry[] = [];
  let line = 0;
  for (const [, text = ''] of tsv.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    if (text.trim() === '') continue;
    const [source, target, more] = text.split('\t', 3);
    if (more !== undefined) throw badEntries(`Line ${line} has more than one tab.`);
    if (entries.push({ where: `Line ${line}`, source, target }) > MAX_GLOSSARY_ENTRIES)
      throw tooManyEntries();
  }
  return entries;
}
