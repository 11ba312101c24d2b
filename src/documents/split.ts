import { SegmentBuilder, type SplitOptions } from './segment-builder.js';
import type { SplitDocument } from './document.js';
import { passagesOf } from './read.js';
import { writeLayout } from './layout.js';

/** Cuts text into segments, and a layout from which `assemble` puts it together again. */
export function split(text: string | string[], options: SplitOptions): SplitDocument {
  const array = Array.isArray(text);
  const builder = new SegmentBuilder(options);
  const items = (array ? text : [text]).map((document, item) =>
    builder.cut(
      document,
      array ? item : null,
      passagesOf(document, options.format, options.newlines),
    ),
  );
  const { format: place, sourceLang } = options;
  return { segments: builder.segments, layout: writeLayout({ place, sourceLang, array, items }) };
}
