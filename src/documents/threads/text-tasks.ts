import { decode } from '../decode.js';
import { detectLanguage } from '../detect.js';
import { DocumentError } from '../document.js';
import { split } from '../split.js';
import { entriesAsJson, mergeEntries } from '../terms/entries.js';
import { findTerms } from '../terms/find-terms.js';
import { readEntries } from '../terms/read-entries.js';
import { proseOfFile, splitFile } from '../zipped.js';

const TASKS = {
  decode,
  detectLanguage,
  entriesAsJson,
  findTerms,
  mergeEntries,
  proseOfFile,
  readEntries,
  split,
  splitFile,
};

export type Tasks = typeof TASKS;

export interface Task {
  name: keyof Tasks;
  args: unknown[];
}

/** An error loses its class on the way between threads, so a refusal travels as a value. */
export type Reply = { value: unknown } | Pick<DocumentError, 'code' | 'message'>;

export default function perform({ name, args }: Task): Reply {
  try {
    return { value: Reflect.apply(TASKS[name], undefined, args) };
  } catch (error) {
    if (error instanceof DocumentError) return { code: error.code, message: error.message };
    throw error;
  }
}
