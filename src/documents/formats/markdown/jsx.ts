import { type EmbedReader, matchEnd } from './embed.js';
import { expressionEnd, moduleEnd } from './javascript.js';
import { readTag } from './tag.js';
import type { Trace } from './trace.js';

/** MDX has no such comments, but Docusaurus takes them. */
const HTML_COMMENT = /<!--(?:(?!<!--)[^])*?-->/y;
/** A comment, or the id of a heading. */
const SHOWS_NOTHING = /\{(?:#|\s*\/[*/])/y;
/** An import cannot interrupt a paragraph, so the line before it is blank or a block of its own. */
const AFTER_A_BLOCK = /(?:^\ufeff?|(?:^|\n)(?:[ \t]*|(?:#|[-+`~]{3}).*|\s*<.*>|\{.*\})\r?\n)$/;

/** Reads the imports, exports, tags and expressions of MDX. */
export function jsxReader(text: string, trace: Trace): EmbedReader {
  return (start) => {
    if (text[start] === '<') {
      const end = matchEnd(HTML_COMMENT, text, start);
      return end === undefined ? readTag(text, start, trace) : { kind: 'comment', start, end };
    }
    if (text[start] === '{') {
      const end = expressionEnd(text, start, trace);
      const kind = matchEnd(SHOWS_NOTHING, text, start) ? 'comment' : 'value';
      return end === undefined ? undefined : { kind, start, end };
    }
    const isModule = text.startsWith('import', start) || text.startsWith('export', start);
    if (!isModule || !AFTER_A_BLOCK.test(text.slice(Math.max(0, start - 200), start))) return;
    return { kind: 'statement', start, end: moduleEnd(text, start, trace) };
  };
}
