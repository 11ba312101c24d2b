import type { ValueStyle } from '../../../layout.js';
import { writeScalar } from '../../yaml/write.js';

/** A result in this context is not escaped, since its whole value is encoded afterwards. */
export const FRONT_MATTER = 'front-matter';

/** TOML's strings are written as YAML's, but one in single quotes cannot hold an apostrophe. */
export function writeFrontMatterValue(text: string, style: ValueStyle): string {
  if (style.quoting !== 'toml-literal') return writeScalar(text, style);
  return writeScalar(text, { quoting: text.includes("'") ? 'double' : 'single' });
}
