import { MARK_PATTERN } from '../marks.js';
import type { Token } from '../passage.js';

const TAG = /<(\/?)([A-Za-z][\w:.-]{0,63}|\d{1,3})(?:\s[^<>\ufff9-\ufffc]{0,1000})?\/?>/g;
const MARK = new RegExp(`^${MARK_PATTERN.source}$`);
const VOID = /^(?:br|hr|img|input|wbr)$/i;

/** The tags in a string: `<b>…</b>`, `<1>…</1>` and `<br>`. A lone `<name>` may be prose. */
export function findTags(text: string, includesLone: boolean): Token[] {
  const tags: Token[] = [];
  const lone = new Set<Token>();
  const open = new Map<string, Token[]>();
  for (const { 0: written, 1: slash, 2: name = '', index: start } of text.matchAll(TAG)) {
    if (MARK.test(written)) continue;
    const tag: Token = { kind: 'object', start, end: start + written.length };
    tags.push(tag);
    if (written.endsWith('/>')) continue;
    if (!open.has(name)) open.set(name, []);
    const opener = slash ? open.get(name)?.pop() : undefined;
    if (opener) {
      Object.assign(opener, { kind: 'open', link: name === 'a' });
      Object.assign(tag, { kind: 'close', opener });
      lone.delete(opener);
      continue;
    }
    if (!slash) open.get(name)?.push(tag);
    if (!slash && !VOID.test(name) && !written.includes('="')) lone.add(tag);
  }
  return includesLone ? tags : tags.filter((tag) => !lone.has(tag));
}
