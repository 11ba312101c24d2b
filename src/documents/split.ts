import { Cutter } from './cutter.js';
import type { SplitDocument, SplitOptions } from './document.js';
import { passagesOf } from './formats/passages.js';
import { writeLayout } from './layout.js';

/** Cuts text into segments, and a layout from which `assemble` puts it together again. */
export function split(text: string | string[], options: SplitOptions): SplitDocument {
  const array = Array.isArray(text);
  const cutter = new Cutter(options);
  const items = (array ? text : [text]).map((document, item) =>
    cutter.cut(
      document,
      array ? item : null,
      passagesOf(document, options.format, options.newlines),
    ),
  );
  const { format: place, sourceLang } = options;
  return { segments: cutter.segments, layout: writeLayout({ place, sourceLang, array, items }) };
}
