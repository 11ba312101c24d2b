import type { NewlineMode } from '../../documents/document.js';
import type { Format } from '../../documents/formats/index.js';

export interface TranslateOptions {
  to: string;
  from?: string;
  format?: Format;
  charset?: string;
  newlines?: NewlineMode;
  engine?: string;
  /** In seconds. */
  deadline: number;
  output?: string;
  outputDir?: string;
  force?: boolean;
  url?: string;
  key?: string;
}
