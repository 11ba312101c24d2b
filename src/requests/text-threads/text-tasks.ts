import { decode } from '../../documents/decode.js';
import { detectLanguage } from '../../documents/detect.js';
import { DocumentError } from '../../documents/document.js';
import { split } from '../../documents/split.js';
import { proseOfFile, splitFile } from '../../documents/zipped.js';

const TASKS = { decode, detectLanguage, proseOfFile, split, splitFile };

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
