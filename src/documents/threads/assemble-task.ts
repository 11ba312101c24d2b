import { assemble } from '../assemble.js';

/** Apart from the other tasks, so that its thread starts without loading the parsers. */
export default function assembleTask(args: Parameters<typeof assemble>): string | string[] {
  return assemble(...args);
}
