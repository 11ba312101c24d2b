import { passagesOf } from '../../../documents/splitting/read.js';
import { CatalogueMerge } from './catalogue-merge.js';
import { DocumentMerge } from './document-merge.js';
import type { CatalogueFormat } from './formats.js';
import type { Earlier, Merge, MergeOptions } from './merge.js';
import { json, xcstrings } from './outlines/json.js';
import { po, properties, strings } from './outlines/lines.js';
import type { Outliner } from './outlines/outline.js';
import { android, resx, xliff } from './outlines/xml.js';
import { yaml } from './outlines/yaml.js';

// Importing this file loads every format's parser.
const OUTLINERS: Record<CatalogueFormat, Outliner> = {
  json,
  yaml,
  po,
  xliff,
  android,
  strings,
  xcstrings,
  properties,
  resx,
};

export function outlinerOf(format: string): Outliner | undefined {
  return OUTLINERS[format as CatalogueFormat];
}

export function startMerge(
  source: string,
  earlier: Earlier | undefined,
  options: MergeOptions,
): Merge {
  const outliner = outlinerOf(options.format);
  if (!outliner) return new DocumentMerge(source, earlier, options);
  if (!earlier) return new CatalogueMerge(source, earlier, options, outliner);
  // The adapted source may hide a fault for which the file must be refused.
  if (outliner.adaptSource)
    Array.from(passagesOf(source, options.format, options.newlines, options));
  const text = outliner.adaptOutput?.(earlier.text, source) ?? earlier.text;
  const sent = outliner.adaptSource?.(source, text, options.targetLang) ?? source;
  return new CatalogueMerge(sent, { ...earlier, text }, options, outliner);
}
